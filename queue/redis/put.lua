-- Applies one change to a wait, if the wait has not moved on and no index is full.
--
-- KEYS[1]    the wait: a hash of version, record and the stamps of its latest writes
-- KEYS[2]    the event log
-- KEYS[3..]  the indexes that change
-- ARGV[1..7] wait id, expected version (0: absent), this write's stamp, record (empty: delete),
--            topic, notice, expected stamp (empty: any)
-- then       for each index, its score (empty: remove) and its cap (0: none)
-- then       the log entries
--
-- Returns 0 when done, -1 on a conflict, and n when the nth index is full.
local id, version, stamp, record = ARGV[1], tonumber(ARGV[2]), ARGV[3], ARGV[4]
local indexes = #KEYS - 2
local remembered = 16

local stored = redis.call('HMGET', KEYS[1], 'version', 'change:' .. (version + 1), 'change:' .. version)
-- The client sends a command again when its reply is lost.
if stored[2] == stamp then
  return 0
end
-- After a failover, the same version may be another write's.
if tonumber(stored[1] or 0) ~= version or ARGV[7] ~= '' and stored[3] ~= ARGV[7] then
  return -1
end
for n = 1, indexes do
  local cap = tonumber(ARGV[7 + 2 * n])
  if cap > 0 and redis.call('ZCARD', KEYS[2 + n]) >= cap then
    return n
  end
end

-- A Redis that is out of memory refuses a script's first write and no later one,
-- so the change is still all or nothing.
if record == '' then
  redis.call('DEL', KEYS[1])
else
  redis.call('HSET', KEYS[1], 'version', version + 1, 'record', record, 'change:' .. (version + 1), stamp)
  if version >= remembered then
    redis.call('HDEL', KEYS[1], 'change:' .. (version + 1 - remembered))
  end
end
for n = 1, indexes do
  local score = ARGV[6 + 2 * n]
  if score == '' then
    redis.call('ZREM', KEYS[2 + n], id)
  else
    redis.call('ZADD', KEYS[2 + n], score, id)
  end
end
for i = 8 + 2 * indexes, #ARGV do
  redis.call('XADD', KEYS[2], '*', 'entry', ARGV[i])
end
redis.call('PUBLISH', ARGV[5], ARGV[6])
return 0
