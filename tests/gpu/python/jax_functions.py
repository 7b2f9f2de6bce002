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


def wrong(x):
    return right(-x)
