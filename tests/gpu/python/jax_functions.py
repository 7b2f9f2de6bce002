import jax
import jax.numpy as jnp


def make(seed):
    return jax.random.normal(jax.random.key(seed), (2048, 1024), jnp.bfloat16)


@jax.jit
def right(x):
    return jax.nn.softmax(x)


def other(x):
    return right(x + 0)


donating = jax.jit(jax.nn.softmax, donate_argnums=0)


class Box:
    def __init__(self, content):
        self.content = content


jax.tree_util.register_pytree_node(Box, lambda box: ([box.content], None), lambda _, parts: Box(*parts))


def boxed(x):
    return Box(right(x))


def boxed_wrong(x):
    return Box(right(-x))


def wrong(x):
    return right(-x)
