-- Exercises each part of Lua, and prints a line for each. The argument scales the running time.
local scale = math.tointeger(tonumber(arg[1] or 1))

local seed = 12345
local function random(limit)
  seed = seed * 6364136223846793005 + 1442695040888963407
  return (seed >> 33) % limit + 1
end

local function digest(text)
  local hash = 0
  for index = 1, #text do
    hash = (hash * 131 + text:byte(index)) & 0xffffffffffff
  end
  return ("%d:%012x"):format(#text, hash)
end

local parts = {}
local function part(name, body) parts[#parts + 1] = { name = name, body = body } end

part("calls", function()
  local function ways(n) return n < 3 and 1 or ways(n - 1) + ways(n - 3) end
  local function count(...) return select("#", ...) + select(-1, ...) end
  local function down(n, sum)
    if n == 0 then return sum end
    return down(n - 1, sum + count(1, nil, n))
  end
  local total = 0
  for _ = 1, scale do total = total + ways(30) + down(20000, 0) end
  return total
end)

part("integers", function()
  local limit, composite, primes, mixed = 100000 * scale, {}, 0, 0
  for n = 1, limit do composite[n] = false end
  for n = 2, limit do
    if not composite[n] then
      primes = primes + 1
      mixed = (mixed << 5 | mixed >> 59) ~ n // 3 - -n % 7
      for multiple = n * n, limit, n do composite[multiple] = true end
    end
  end
  return primes, mixed, math.mininteger // -1, math.ult(1, -1)
end)

part("floats", function()
  local inside, wave = 0, 0.0
  for row = 1, 20 * scale do
    for column = 1, 120 do
      local real, imaginary = column / 50 - 1.9, row / (10 * scale) - 1
      local x, y, steps = 0.0, 0.0, 0
      while steps < 60 and x * x + y * y < 4 do
        x, y, steps = x * x - y * y + real, 2 * x * y + imaginary, steps + 1
      end
      inside = inside + steps // 60
      wave = wave + math.sin(x) * math.sqrt(steps) + y % 0.25 + 1.01 ^ steps
    end
  end
  return inside, ("%.6f %a %g"):format(wave, 0.1, 1e308 * 10), 2 ^ 53 == 2 ^ 53 + 1, 3 // 0.0
end)

part("tables", function()
  local words, counts = {}, {}
  for index = 1, 8000 * scale do
    local word = ("w%x"):format(random(3000 * scale))
    words[index], counts[word] = word, (counts[word] or 0) + 1
  end
  local keys = {}
  for word in pairs(counts) do table.insert(keys, word) end
  table.sort(keys, function(a, b) return counts[a] > counts[b] or counts[a] == counts[b] and a < b end)
  table.sort(words)
  table.move(words, 1, #words // 2, 3)
  return #keys, digest(table.concat(keys, ",")), digest(table.concat(words)), table.remove(keys, 1)
end)

part("strings", function()
  local lines = {}
  for index = 1, 2000 * scale do
    lines[index] = ("key_%d = (%s) %5.2f %q"):format(
      random(999), ("ab"):rep(random(5), "-"), random(9999) / 7, utf8.char(random(0x2000) + 64))
  end
  local text, sum = table.concat(lines, "\n"), 0
  for key, group in text:gmatch("key_(%d+) = (%b())") do sum = sum + key + #group end
  local changed, changes = text:gsub("%f[%w]%a+", function(word) return word:upper():reverse() end)
  local packed = string.pack("<i3>dz s2", -2, 1.5, "zero", "counted")
  return sum, changes, digest(changed), utf8.len(text), string.unpack("<i3>dz s2", packed)
end)

part("collector", function()
  local function tree(depth)
    return depth == 0 and {} or { tree(depth - 1), tree(depth - 1) }
  end
  local function size(node) return node[1] and 1 + size(node[1]) + size(node[2]) or 1 end
  local kept, nodes, finalised = tree(12), 0, 0
  local weak = setmetatable({}, { __mode = "k" })
  for round = 1, 12 * scale do
    collectgarbage(round % 8 < 4 and "incremental" or "generational")
    nodes = nodes + size(tree(10))
    weak[setmetatable({}, { __gc = function() finalised = finalised + 1 end })] = round
  end
  collectgarbage("incremental")
  collectgarbage()
  collectgarbage()
  return nodes + size(kept), finalised, next(weak)
end)

part("metatables", function()
  local Vector = {}
  Vector.__index = Vector
  local function vector(x, y) return setmetatable({ x = x, y = y }, Vector) end
  function Vector.__add(a, b) return vector(a.x + b.x, a.y + b.y) end
  function Vector.__lt(a, b) return a:norm() < b:norm() end
  function Vector.__concat(a, b) return tostring(a) .. tostring(b) end
  function Vector:__tostring() return ("<%d, %d>"):format(self.x, self.y) end
  function Vector:norm() return self.x * self.x + self.y * self.y end
  local at, farthest = vector(0, 0), vector(0, 0)
  for _ = 1, 12000 * scale do
    at = at + vector(random(3) - 2, random(3) - 2)
    if farthest < at then farthest = at end
  end
  return at .. farthest
end)

part("coroutines and errors", function()
  local closed, caught, sum = 0, 0, 0
  local guard = setmetatable({}, { __close = function() closed = closed + 1 end })
  local function risky(n)
    local _ <close> = guard
    coroutine.yield(n)
    if n % 3 == 0 then error({ code = n }) end
  end
  for n in coroutine.wrap(function()
    for n = 1, 10000 * scale do
      local is_fine, problem = pcall(risky, n)
      caught = caught + (is_fine and 0 or problem.code)
    end
  end) do sum = sum + n end
  local function endless() return 1 + endless() end
  return closed, caught, sum, (pcall(endless)), select(2, pcall(string.rep)):match("bad argument")
end)

part("compiler", function()
  local total = 0
  for _ = 1, 30 * scale do
    local lines = { "local a, t = ..., {}" }
    for index = 1, 60 do
      lines[#lines + 1] = ("if a %% %d < 2 then t[#t + 1] = a else a = (a * %d + 0x%x) %% 9973 end")
        :format(random(9), random(99), index)
    end
    local chunk = assert(load(table.concat(lines, "\n") .. " return a + #t"))
    total = total + assert(load(string.dump(chunk, true), "dumped", "b"))(random(100))
  end
  return total, select(2, load("x = = 1", "=broken"))
end)

for _, each in ipairs(parts) do print(each.name, each.body()) end
