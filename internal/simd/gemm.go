package simd

// The products here read their operands in place. Charts multiply a few rows
// at a time by small matrices, where copying into panels would cost as much as
// multiplying.

const (
	tileRows = 6

	// depthBlock keeps a panel of B in the first-level cache.
	depthBlock = 64
)

// Product sets c to a·b.
func Product(c, a, b Matrix) { gemm(&c, &a, &b, a.Rows, a.Columns, a.Stride, 1, 0) }

// AddProduct adds a·b to c.
func AddProduct(c, a, b Matrix) { gemm(&c, &a, &b, a.Rows, a.Columns, a.Stride, 1, 1) }

// TransposedProduct sets c to aᵀ·b.
func TransposedProduct(c, a, b Matrix) { gemm(&c, &a, &b, a.Columns, a.Rows, 1, a.Stride, 0) }

// AddTransposedProduct adds aᵀ·b to c.
func AddTransposedProduct(c, a, b Matrix) { gemm(&c, &a, &b, a.Columns, a.Rows, 1, a.Stride, 1) }

// gemm reads a as rows × depth numbers, aRow and aColumn apart. No dimension
// is zero.
func gemm(c, a, b *Matrix, rows, depth, aRow, aColumn, accumulate int) {
	if c.Rows != rows || b.Rows != depth || c.Columns != b.Columns {
		panic("simd: multiplying matrices whose shapes do not fit")
	}
	_, _, _ = a.Row(a.Rows-1), b.Row(depth-1), c.Row(rows-1)

	vectors := inVectors(c.Columns)
	for k := 0; k < depth; k += depthBlock {
		block := min(depthBlock, depth-k)
		for column := 0; column < vectors; {
			kernels, width := &active.wideTiles, active.wideTile
			if vectors-column < width {
				kernels, width = &active.narrowTiles, active.lanes
			}
			for row := 0; row < rows; {
				height, tiles := nextTiles(rows - row)
				kernels[height-1](&c.Values[row*c.Stride+column], &a.Values[row*aRow+k*aColumn], &b.Values[k*b.Stride+column],
					c.Stride*floatBytes, aRow*floatBytes, aColumn*floatBytes, b.Stride*floatBytes, block, tiles, accumulate|k)
				row += height * tiles
			}
			column += width
		}
	}
	if vectors == c.Columns {
		return
	}

	for row := range rows {
		out := c.Row(row)[vectors:]
		if accumulate == 0 {
			clear(out)
		}
		for k := range depth {
			factor := a.Values[row*aRow+k*aColumn]
			for i, value := range b.Row(k)[vectors:][:len(out)] {
				out[i] += factor * value
			}
		}
	}
}

// nextTiles says how to go on with so many rows left. It avoids ending on a
// tile too low to hide the latency of its multiply-adds.
func nextTiles(rows int) (height, tiles int) {
	switch {
	case rows <= tileRows:
		return rows, 1
	case rows%tileRows == 0:
		return tileRows, rows / tileRows
	case rows < 2*tileRows:
		return (rows + 1) / 2, 1
	default:
		return tileRows, rows/tileRows - 1
	}
}
