/* Stops in Lua's interpreter loop. It is built in Lua's folder, against the library made there. */
#include "lauxlib.h"
#include "lua.h"

static int halve(lua_State *L) {
  double half = lua_tonumber(L, 1) / 2; // @halve
  lua_pushnumber(L, half);
  return 1;
}

int main(void) {
  lua_State *L = luaL_newstate();
  luaL_loadstring(L, "local halve, whole = ... return halve(whole) * 4");
  lua_pushcfunction(L, halve);
  lua_pushinteger(L, 21);
  lua_call(L, 2, 1); // @call
  int result = lua_tonumber(L, -1);
  lua_close(L);
  return result;
}

//> flags -I{dir}/src {dir}/src/liblua.a -lm
//> break luaV_execute
//> run => luaV_execute
//> backtrace => luaV_execute < ccall < luaD_callnoyield < lua_callk < main @call

// The chunk's arguments are tagged unions: 22 marks a C function, and 3 an integer.
//> print (ci->func + 1)->val.tt_ => 22
//> print (ci->func + 1)->val.value_.f == &halve => true or 1
//> print (ci->func + 2)->val => {value_ = {gc = _, p = _, f = _, i = 21, n = _}, tt_ = 3}

// The call goes through that pointer.
//> break precallC
//> continue => precallC
//> print f == &halve => true or 1
//> break halve
//> continue => halve @halve
//> backtrace => halve @halve < precallC < luaD_precall < luaV_execute < ... < main @call
//> next
//> print half => 10.5

// Back in the loop, the instruction is a call, and its result is a float, which 19 marks.
//> finish => precallC
//> finish => luaD_precall
//> finish => luaV_execute
//> print (OpCode) (i & 127) => OP_CALL
//> print ra->val => {value_ = {gc = _, p = _, f = _, i = _, n = 10.5}, tt_ = 19}
//> continue => exit 42
