/* A busy neighbour for interleave.py: it loads the link or host memory half of the time, until it is killed.
 * Each burst and each pause lasts from 20 to 200 ms, drawn evenly.
 *
 *     neighbour link      uploads of 4 MiB from pinned memory, back to back
 *     neighbour memory    copies between blocks of 128 MiB, on all but four of the CPUs */
#include <atomic>
#include <chrono>
#include <cstdio>
#include <cstring>
#include <random>
#include <string>
#include <thread>
#include <vector>

static const size_t piece_bytes = 4 << 20;
static const size_t block_bytes = 128 << 20;
static std::atomic<bool> is_loading;
static std::atomic<unsigned> ready_threads;

template <typename Work> static void load(Work work) {
    ready_threads++;
    for (size_t at = 0;; at = (at + piece_bytes) % block_bytes) {
        if (is_loading) {
            work(at);
        } else {
            std::this_thread::sleep_for(std::chrono::microseconds(200));
        }
    }
}

static void check(cudaError_t status) {
    if (status != cudaSuccess) {
        fprintf(stderr, "neighbour: %s\n", cudaGetErrorString(status));
        exit(1);
    }
}

static void load_link() {
    char *host = nullptr;
    char *device = nullptr;
    check(cudaMallocHost(&host, block_bytes));
    check(cudaMalloc(&device, block_bytes));
    load([&](size_t at) { check(cudaMemcpy(device + at, host + at, piece_bytes, cudaMemcpyHostToDevice)); });
}

static void load_memory() {
    std::vector<char> from(block_bytes, 1);
    std::vector<char> to(block_bytes, 2);
    load([&](size_t at) { memcpy(&to[at], &from[at], piece_bytes); });
}

int main(int count, char **arguments) {
    std::string kind = count == 2 ? arguments[1] : "";
    if (kind != "link" && kind != "memory") {
        fputs("usage: neighbour link|memory\n", stderr);
        return 2;
    }
    unsigned threads = kind == "link" ? 1 : std::max(5U, std::thread::hardware_concurrency()) - 4;
    for (unsigned i = 0; i < threads; i++) {
        std::thread(kind == "link" ? load_link : load_memory).detach();
    }
    while (ready_threads < threads) {
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    puts("ready");
    fflush(stdout);
    std::mt19937 random(std::random_device{}());
    std::uniform_int_distribution<int> length_ms(20, 200);
    for (;;) {
        is_loading = !is_loading;
        std::this_thread::sleep_for(std::chrono::milliseconds(length_ms(random)));
    }
}
