std = "luajit+love"
max_line_length = 100
include_files = { "client/bindings/**/*.lua", "client/bindings/**/*.rockspec", "tests/**/*.lua" }
-- The hooks replace the engines' own functions, and use some that are newer than luacheck's list.
globals = { "love", "minetest" }
files["**/*.rockspec"] = { std = "rockspec" }
