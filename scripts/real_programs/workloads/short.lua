-- A short run through most parts of Lua, for the native audit.
local function fib(n) if n < 2 then return n end return fib(n-1) + fib(n-2) end
local t = {}
for i = 1, 40 do t[i] = (i * 37) % 11 + i / 4 end
table.sort(t, function(a, b) return a > b end)
print(fib(8), table.concat(t, ",", 1, 5), #t)
local s = ("hello world"):gsub("o", "0"):upper()
print(s, string.format("%5.2f %d %q", math.pi, 3 // 2 | 8, "x\n"), s:find("W(%w+)"))
local co = coroutine.wrap(function(a) for i = 1, 3 do a = coroutine.yield(a + i) end end)
print(co(1), co(2), pcall(error, "boom"))
local m = setmetatable({x = 1}, {__index = function(_, k) return k .. "!" end, __add = function() return 7 end})
print(m.y, m + m, select("#", string.byte("abc", 1, -1)), utf8.char(228))
print(load(string.dump(function() return 42 end))(), string.unpack("<i4", string.pack("<i4", -5)))
collectgarbage()
