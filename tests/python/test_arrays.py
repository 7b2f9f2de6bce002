"""The arrays of the frameworks, on the CPU. Each class needs its own in the Python that runs the tests."""

import importlib.util
import unittest

from tests.python.base import PythonTest


def needs(module):
    return unittest.skipUnless(importlib.util.find_spec(module), f"this Python lacks {module}")


@needs("numpy")
class NumPy(PythonTest):
    prelude = """
        import numpy as np
        def make(): return np.random.randn(40, 30).astype("float32"), np.empty((40, 30), "float32")
        def right(x, out): return x * 2
        """

    def test_layouts_and_types_are_no_difference_but_values_are(self):
        source = """
            def by_columns(x, out): return np.asfortranarray(x * 2)
            def big_endian(x, out): return (x * 2).astype(">f4")
            def wider(x, out): return x.astype("float64") * 2
            def narrower(x, out): return x.astype("float16") * 2
            def as_lists(x, out): return [[2 * float(each) * (1 + 1e-7) for each in row] for row in x]
            def into_buffer(x, out): return np.multiply(x, 2, out=out)
            def unwritten(x, out): return np.empty_like(x)
            def whole(x, out): return (x * 2).astype(int)
            def reshaped(x, out): return (x * 2).T.reshape(40, 30)
            """
        outcomes = {
            **dict.fromkeys(["right", "by_columns", "big_endian", "wider", "as_lists"]),
            "narrower": "!coarser_type",
            "into_buffer": "!in_place",
            **dict.fromkeys(["unwritten", "whole", "reshaped"], r"result\[\d+\] is"),
        }
        self.check(source, outcomes)

    def test_a_mask_of_huge_values_does_not_hide_wrong_ones(self):
        source = """
            def masked(x, out, factor=2): return np.where(x > 1, np.float32(-1e9), x * factor)
            def rounded(x, out): return masked(x, out, 2.000001)
            def halved(x, out): return masked(x, out, 1)
            """
        self.check(source, {"masked": None, "rounded": None, "halved": "!dwarfed"})

    def test_the_mask_of_an_array_counts(self):
        source = """
            def masked(x, out): return np.ma.masked_greater(x, 1)
            def unmasked(x, out): return np.ma.array(np.where(x > 1, 0, x))
            """
        self.check(source, {"masked": None, "unmasked": r"result\.mask"})

    @needs("pandas")
    def test_the_labels_of_a_table_count(self):
        source = """
            import pandas as pd
            def table(x, out, index=range(40)): return pd.DataFrame({"a": x[:, 0], "b": x[:, 1]}, index)
            def reordered(x, out): return table(x, out)[["b", "a"]]
            def relabelled(x, out): return table(x, out, range(40, 0, -1))
            """
        self.check(source, {"table": None, "reordered": None, "relabelled": r"result\.index"})

    def test_every_kind_of_array_is_read(self):
        source = """
            def kinds(x, out, change=None):
                parts = [x > 0, np.fft.fft(x), x.argmax(), x[x > 1], x[:0], np.array(["a", str(x[0, 0])])]
                if change is not None:
                    parts[change] = np.flip(parts[change]) if change != 2 else x.argmin()
                return tuple(parts)
            """
        outcomes = {"null": None, **{str(part): rf"result\[{part}\]" for part in (0, 1, 2, 3, 5)}}
        levels = {name: {} if name == "null" else {"change": name} for name in outcomes}
        self.check(source, outcomes, function="kinds", vary={"version": levels})

    def test_an_array_that_is_changed_in_place_does_not_drift(self):
        source = """
            def doubles(x, out):
                assert abs(x).max() < 10
                x *= 8
            def views(): return make()[0].T[::2], None
            """
        self.check(source, {"doubles": None})
        self.check(source, {"doubles": None}, inputs="views")


@needs("torch")
class Torch(PythonTest):
    prelude = """
        import torch
        WEIGHTS = torch.randn(30, 30)
        NARROWEST = getattr(torch, "float8_e4m3fn", torch.bfloat16)
        def make(dtype="float32"): return torch.randn(40, 30).to(getattr(torch, dtype))
        """

    def test_narrow_types_get_their_own_tolerance(self):
        source = """
            def right(x): return torch.softmax(x, 1), x.to(NARROWEST)
            def by_hand(x): return x.exp() / x.exp().sum(1, keepdim=True), right(x)[1]
            def wrong(x): return torch.softmax(x, 0), right(x)[1]
            """
        self.check(
            source, {"right": None, "by_hand": None, "wrong": r"result\[0\]"}, set={"dtype": "bfloat16"}
        )

    def test_gradients_are_compared_and_do_not_add_up(self):
        source = """
            def leaf(): return make().requires_grad_()
            def right(x):
                assert x.grad is None
                (x @ WEIGHTS).square().sum().backward()
            def wrong(x): (x @ WEIGHTS).abs().sum().backward()
            """
        self.check(source, {"right": None, "wrong": r"inputs\[0\].grad"}, inputs="leaf")

    def test_a_training_step_is_compared_by_its_model(self):
        source = """
            def training():
                layers = torch.nn.Conv2d(3, 4, 3), torch.nn.BatchNorm2d(4), torch.nn.Tanh()
                model = torch.nn.Sequential(*layers).to(memory_format=torch.channels_last)
                return model, torch.optim.Adam(model.parameters()), torch.randn(2, 3, 8, 8)
            def step(model, optimizer, x, learns=True, updates=True):
                optimizer.zero_grad(set_to_none=True)
                loss = model(x).square().mean()
                if learns: loss.backward()
                if learns and updates: optimizer.step()
                return loss.detach()
            def same(*arguments): return step(*arguments)
            def no_backward(*arguments): return step(*arguments, learns=False)
            def no_update(*arguments): return step(*arguments, updates=False)
            """
        left = r"leaves inputs\[0\]\..* as it is"
        outcomes = {"step": None, "same": None, "no_backward": left, "no_update": left}
        self.check(source, outcomes, inputs="training")

    def test_a_model_lasts_through_the_repetitions_though_gradients_appear(self):
        source = """
            def both(): return torch.nn.Linear(30, 3), make().requires_grad_()
            def right(model, x):
                model.calls = getattr(model, "calls", 0) + 1
                print(model.calls, x.grad, model.weight.grad, file=open("log", "a"))
                model(x).sum().backward()
            """
        self.check(source, {"right": None}, inputs="both", repetitions=20, warmup=0)
        self.assertIn("20 None None", self.log())

    def test_a_result_that_is_kept_fails_beside_an_object_that_cannot_be_read(self):
        source = """
            def batch(): return [{"x": torch.randn(400, 400), "then": torch.tanh}]
            def right(batch): return batch[0]["then"](batch[0]["x"] @ batch[0]["x"] / 99)
            def kept(batch, last=[None, None]):
                if last[0] is not batch[0]["x"]: last[:] = batch[0]["x"], right(batch)
                return last[1]
            """
        self.check(source, {"right": None, "kept": "reuse earlier results"}, inputs="batch")

    def test_a_switch_stays_with_the_level_that_set_it(self):
        source = """
            def plain(x):
                assert not torch.backends.cuda.matmul.allow_tf32 and torch.is_grad_enabled()
                assert not torch.is_anomaly_enabled()
                return x @ WEIGHTS
            def switching(x):
                torch.backends.cuda.matmul.allow_tf32 = True
                torch.set_grad_enabled(False)
                torch.autograd.set_detect_anomaly(True)
                return x @ WEIGHTS
            """
        self.check(source, {"plain": None, "switching": None}, compare=0.01)


@needs("jax")
class Jax(PythonTest):
    def test_results_are_awaited_and_donated_arguments_are_made_again(self):
        source = """
            import jax
            def make(seed): return jax.random.normal(jax.random.key(seed), (600, 600)), jax.random.key(seed)
            def square(x, key): return {"y": x @ x}
            right, donating = jax.jit(square), jax.jit(square, donate_argnums=0)
            def wrong(x, key): return {"y": x @ x.T}
            """
        self.check(source, {"right": None, "donating": "!in_place", "wrong": r"result\['y'\]"})
        self.assertGreater(self.rows(metric="time")[0]["value"], 2 * 600**3 / 1e13)
