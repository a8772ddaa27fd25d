-- Takes, renews or gives up a lease.
--
-- KEYS[1]  the lease
-- ARGV     holder, time to live in milliseconds (0: give up)
--
-- Returns 1 when the holder has the lease afterwards, and otherwise 0.
local holder = redis.call('GET', KEYS[1])
if holder and holder ~= ARGV[1] then
  return 0
end
if ARGV[2] == '0' then
  redis.call('DEL', KEYS[1])
  return 0
end
redis.call('SET', KEYS[1], ARGV[1], 'PX', ARGV[2])
return 1
