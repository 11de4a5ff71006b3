function f(n, a = 1) = n < 2 ? a : f(n - 1, a * n);
g = function(x) let(y = x ^ 2) assert(y >= 0, "m") echo(y) y % 3;
v = [for (i = [0:2:9], j = "ab") if (i != 2 && !false) each [i, j] else [], for (k = 0; k < 3; k = k + 1) k];
echo(f(5), g(2), v[1], v.x, str("\u00e9\x41\n", 1e-7, [1:3]), chr([65:70]), ord("a"), concat(v, 1), len(v));
echo(search("ab", "abc", 0, 0), search([1], [[1, 2]], 1, 1), lookup(1, [[0, 1], [2, 3]]), rands(0, 1, 3, 7));
echo(cross([1, 0, 0], [0, 1, 0]), norm([3, 4]), [[1, 2], [3, 4]] * [1, 2], min(1, 2), max([1]), sign(-1), abs(1));
echo(sin(30), cos(1), tan(2), asin(1), acos(0), atan(1), atan2(1, 2), pow(2, 3), sqrt(2), exp(1), ln(2), log(9));
echo(round(.5), ceil(1), floor(1), is_undef(u), is_list(v), is_num(1), is_bool(1), is_string(1), is_function(g));
echo(version(), version_num(), parent_module(0), $t, $preview, PI, undef || true);
