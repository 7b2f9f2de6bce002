"""A level's results against the baseline's, in plain Python."""

from tests.python.base import PythonTest


class Checks(PythonTest):
    prelude = """
        import collections, dataclasses, functools, math, random, threading, time
        from concurrent.futures import ThreadPoolExecutor

        def make():
            return [random.gauss(0, 1) for _ in range(300)]

        def right(x):
            return [2 * each for each in x]
        """

    def test_results_must_agree_to_rounding(self):
        source = """
            def rounded(x): return [each / 3 * 6 for each in x]
            def last_off(x): return right(x)[:-1] + [2 * x[-1] + 1e-6]
            def short(x): return right(x)[:-1]
            def folded(x): return [right(x)[:150], right(x)[150:]]
            def nan(x): return [math.nan] + right(x)[1:]
            def nothing(x): pass
            def promise(x): return lambda: right(x)
            """
        outcomes = {
            "right": None,
            "rounded": None,
            "last_off": r"result\[299\] is .* 1 of 300 elements differ",
            "short": r"shape \(299,\), and the baseline's .* \(300,\)",
            "folded": r"shape \(2, 150\)",
            "nan": r"result\[0\] is nan",
            "nothing": "result is None",
            "promise": "result is an object of type function",
        }
        self.check(source, outcomes)
        self.check(source, {"right": None, "last_off": None}, compare=1e-3)
        self.check(source, {"right": None, "nan": None}, compare=False)

    def test_nested_results_are_compared_part_by_part(self):
        source = """
            Pair = collections.namedtuple("Pair", "low high")
            @dataclasses.dataclass
            class Summary:
                total: float
                name: str
            def nested(x, pair=Pair, total=sum, name="a", big=10**30, key=round):
                signs = {index: key(each) for index, each in enumerate(x)}
                positive = [each for each in x if each > 0]
                more = [Summary(total(x), name), big, signs, positive]
                return {"range": pair(min(x), max(x)), "more": more}
            def same(x): return dict(reversed(nested(x, lambda *both: both, math.fsum).items()))
            def swapped(x): return nested(x, pair=lambda low, high: (high, low))
            def renamed(x): return nested(x, name="b")
            def bigger(x): return nested(x, big=10**30 + 1)
            def floored(x): return nested(x, key=math.floor)
            def partial(x): return {"range": (min(x), max(x))}
            """
        outcomes = {
            "nested": None,
            "same": None,
            "swapped": r"result\['range'\]\[0\]",
            "renamed": r"result\['more'\]\[0\].name is 'b', and the baseline's is 'a'",
            "bigger": r"result\['more'\]\[1\] is",
            "floored": r"result\['more'\]\[2\].values\(\)",
            "partial": r"result\['more'\]\[0\].total is missing",
        }
        self.check(source, outcomes)
        self.assertEqual(self.not_compared(), [])

    def test_arguments_that_change_are_compared(self):
        source = """
            def reverses(x): x.reverse()
            def assigns(x): x[:] = x[::-1]
            def rotates(x): x.append(x.pop(0))
            def idle(x): pass
            def negates(x):
                result = right(x)
                x[:] = [-each for each in x]
                return result
            def in_place(x):
                x[:] = right(x)
                return x
            """
        outcomes = {"reverses": None, "assigns": None, "rotates": r"inputs\[0\]\[0\]", "idle": "leaves"}
        self.check(source, outcomes)
        self.check(source, {"right": None, "negates": r"changes inputs\[0\]", "in_place": "!in_place"})

    def test_a_function_that_keeps_a_result_fails(self):
        source = """
            kept = {}
            def slow(x):
                time.sleep(0.02)
                return right(x)
            def first(x): return kept.setdefault("first", right(x))
            def by_identity(x):
                if kept.get("x") is not x:
                    kept.update(x=x, y=slow(x))
                return kept["y"]
            def by_value(x): return list(cached(tuple(x)))
            cached = functools.cache(slow)
            """
        outcomes = {"right": None, "first": r"result\[0\]", "by_identity": "reuse", "by_value": "reuse"}
        self.check(source, outcomes)

    def test_a_kept_result_is_noticed_where_the_inputs_never_change(self):
        source = """
            RESULT = right(range(300))
            def fresh(): return right(range(300))
            def kept(): return RESULT
            cached = functools.cache(fresh)
            """
        self.check(source, {"fresh": None, "kept": "!same_result", "cached": "is cached"}, inputs=None)

    def test_work_that_is_left_to_a_thread_fails(self):
        source = """
            pool = ThreadPoolExecutor(1)
            def fill(result, x):
                until = time.thread_time() + 0.002
                while time.thread_time() < until:
                    result[:] = right(x)
                return result
            def awaited(x): return pool.submit(fill, [], x).result()
            def to_pool(x):
                pool.submit(fill, result := [], x)
                return result
            def to_thread(x):
                threading.Timer(0.1, fill, (result := [], x)).start()
                return result
            """
        outcomes = {"right": None, "awaited": None, "to_pool": "verification", "to_thread": "verification"}
        self.check(source, outcomes, isolation="cell")

    def test_random_numbers_are_seeded_and_unseeded_ones_are_named(self):
        source = """
            def dropout(x): return [each * (random.random() < 0.5) for each in x]
            other = dropout
            def unseeded(x): return [random.Random().random() for _ in x]
            def unseeded_inputs(): return unseeded(range(300))
            """
        self.check(source, {"dropout": None, "other": None})
        self.check(source, {"unseeded": "two calls on equal inputs disagree"})
        self.check(source, {"right": "give that function a parameter `seed`"}, inputs="unseeded_inputs")

    def test_state_that_cannot_be_restored_is_warned_of(self):
        source = """
            class Model:
                steps = 0
            def with_model(): return Model(), make()
            def step(model, x):
                model.steps += 1
                return [each / model.steps for each in x]
            """
        self.check(source, {"step": "!drift"}, inputs="with_model")

    def test_nan_is_right_where_the_baseline_has_one_and_something_else(self):
        source = """
            def roots(x): return [math.sqrt(each) if each > 0 else math.nan for each in x]
            def powers(x): return [each**0.5 if each > 0 else -math.nan for each in x]
            def clamped(x): return [max(each, 0) ** 0.5 for each in x]
            def only_nan(x): return [math.nan for _ in x]
            """
        self.check(source, {"roots": None, "powers": None, "clamped": "the baseline's is -?nan"})
        self.check(source, {"only_nan": "no finite element"})

    def test_a_check_that_could_not_fail_says_so(self):
        self.check("def zeros(x): return [0.0 for _ in x]", {"zeros": "!blind"})
        self.check("def shifted(x): return [100 + each for each in x]", {"shifted": "!blind"}, compare=0.1)

    def test_what_cannot_be_compared_is_remarked_on(self):
        source = """
            def sized(n): return [random.random() for _ in range(n)]
            def idle(x): pass
            def opaque(x): return object()
            idle_too, opaque_too = idle, opaque
            """
        self.check(
            source, {"300": None, "400": None}, function="right", inputs="sized", vary={"n": [300, 400]}
        )
        self.check(source, {"idle": None, "idle_too": None})
        self.check(source, {"opaque": None, "opaque_too": None})
        self.assertEqual(
            self.not_compared(),
            [
                "inputs[0] differs from the baseline's",
                "it neither returns nor changes an array",
                "result is an object of type object, which cannot be read",
            ],
        )
        self.assertIn("Results not checked", self.gpuexp("report").stdout)
