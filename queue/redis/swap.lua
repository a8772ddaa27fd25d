-- Changes several documents at once, if none of them has moved on.
--
-- KEYS[1]    the event log
-- KEYS[2..]  for each document, the hash of its kind
-- ARGV[1..2] topic, notice
-- then       for each document, its name, expected value and new value (empty: absent)
-- then       the log entries
--
-- Returns 1 when done, and 0 on a conflict.
local documents = #KEYS - 1

for n = 1, documents do
  if (redis.call('HGET', KEYS[1 + n], ARGV[3 * n]) or '') ~= ARGV[3 * n + 1] then
    return 0
  end
end

-- A Redis that is out of memory refuses a script's first write and no later one,
-- so the change is still all or nothing.
for n = 1, documents do
  local name, old, new = ARGV[3 * n], ARGV[3 * n + 1], ARGV[3 * n + 2]
  if new ~= old and new == '' then
    redis.call('HDEL', KEYS[1 + n], name)
  elseif new ~= old then
    redis.call('HSET', KEYS[1 + n], name, new)
  end
end
for i = 3 * documents + 3, #ARGV do
  redis.call('XADD', KEYS[1], '*', 'entry', ARGV[i])
end
redis.call('PUBLISH', ARGV[1], ARGV[2])
return 1
