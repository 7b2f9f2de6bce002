"""Every variant of the memory kernels, at a size that is no whole tile. The cells share one process."""

from tests.harness import GpuTest
from tests.kernels.scenarios import OPERATIONS, scenario


class MemoryVariantTest(GpuTest):
    def verify(self, settings, **shapes):
        text = scenario(
            "memory",
            set={"size": 200004, **settings},
            for_each={"operation": OPERATIONS, **shapes},
            repetitions=1,
        )
        rows = self.measure(text, metric="time", code=None)
        self.assertEqual([(row["params"], row["reason"]) for row in rows if row["status"] == "failed"], [])
        for row in rows:
            if row["status"] != "ok":
                self.skipTest(row["reason"])

    def test_modulo_and_shared_memory_verify(self):
        self.verify(
            {"width": 4}, indexing=["plain", "modulo"], destination=["registers", "shared"], elements=[1, 4]
        )

    def test_strides_and_offsets_verify_with_a_cold_cache(self):
        self.verify({"offset": 48}, width=[4, 16], stride=[3, 65536])
        self.verify({"cache": "cold"}, operation=["copy", "dot"])

    def test_every_hint_verifies(self):
        self.verify(
            {"engine": "threads"},
            hint=["streaming", "no_allocate", "evict_first", "prefetch", "evict_stores"],
            elements=[1, 8],
        )

    def test_the_driver_fits_as_many_blocks_as_were_asked_for(self):
        self.verify({"block": 64}, resident=[*range(1, 17), "all"], operation=["dot", "triad"])
        found = self.sql(
            "SELECT json_extract(params, '$.resident'), json_extract(conditions, '$.resident') FROM samples"
        )
        self.assertEqual({pair for pair in found if pair[0] != "all"}, {(n, n) for n in range(1, 17)})
        self.assertGreaterEqual(min(fitted for asked, fitted in found if asked == "all"), 16)

    def test_fronts_verify_with_one_tile_a_block_and_with_many(self):
        self.verify({"block": 96}, fronts=[1, 2, 8], grid=["auto", 3], engine=["threads", "bulk"])

    def test_bulk_copies_verify_with_one_tile_a_block_and_with_many(self):
        self.verify({"engine": "bulk", "offset": 16}, hint=["none", "evict_first"], grid=["auto", 3])
        self.verify({"engine": "bulk", "block": 384, "elements": 8})
