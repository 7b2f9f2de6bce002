// Transposes of a matrix of side x side floats. TILE, ROWS and PADDING come from my_kernel.yaml.

// Reads rows and writes columns, so a warp's stores scatter.
__global__ void transpose_plain(const float *in, float *out, int side) {
    int x = blockIdx.x * TILE + threadIdx.x;
    for (int row = threadIdx.y; row < TILE; row += ROWS) {
        int y = blockIdx.y * TILE + row;
        out[x * side + y] = in[y * side + x];
    }
}

// Turns each tile in shared memory, so that both sides move whole rows.
__global__ void transpose_tiled(const float *in, float *out, int side) {
    __shared__ float tile[TILE][TILE + PADDING];
    for (int row = threadIdx.y; row < TILE; row += ROWS) {
        tile[row][threadIdx.x] = in[(blockIdx.y * TILE + row) * side + blockIdx.x * TILE + threadIdx.x];
    }
    __syncthreads();
    for (int row = threadIdx.y; row < TILE; row += ROWS) {
        out[(blockIdx.x * TILE + row) * side + blockIdx.y * TILE + threadIdx.x] = tile[threadIdx.x][row];
    }
}
