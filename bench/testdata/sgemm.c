// Prints the GFLOP/s of OpenBLAS at one shape: sgemm ROWS COLUMNS DEPTH true|false,
// the last saying whether A is transposed.
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { ROW_MAJOR = 101, PLAIN = 111, TRANSPOSED = 112 };
void cblas_sgemm(int order, int a_form, int b_form, int rows, int columns, int depth, float alpha,
	const float *a, int a_stride, const float *b, int b_stride, float beta, float *c, int c_stride);

static float *random_floats(int count) {
	float *values = aligned_alloc(64, (count * sizeof(float) / 64 + 1) * 64);
	for (int i = 0; i < count; i++) values[i] = rand() / (float)RAND_MAX;
	return values;
}

static double seconds(void) {
	struct timespec now;
	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec + now.tv_nsec * 1e-9;
}

int main(int argc, char **argv) {
	if (argc != 5) return 2;
	int rows = atoi(argv[1]), columns = atoi(argv[2]), depth = atoi(argv[3]), transposed = argv[4][0] == 't';
	float *a = random_floats(rows * depth), *b = random_floats(depth * columns), *c = random_floats(rows * columns);
	double rate = 0;
	for (int round = 0; round < 2; round++) { // the first warms up
		double start = seconds(), calls = 0;
		for (; seconds() - start < 0.05; calls += 100)
			for (int i = 0; i < 100; i++)
				cblas_sgemm(ROW_MAJOR, transposed ? TRANSPOSED : PLAIN, PLAIN, rows, columns, depth,
					1, a, transposed ? rows : depth, b, columns, 0, c, columns);
		rate = 2e-9 * rows * columns * depth * calls / (seconds() - start);
	}
	printf("%f\n", rate);
}
