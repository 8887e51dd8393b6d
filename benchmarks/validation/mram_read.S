// Each tasklet reads SIZE bytes at a time, through its own 2 MiB.
	.set SIZE, 8
	.set TURNS, 1
kernel:
	lsl r1, id, 21
	move r2, TURNS
.Lloop:
	ldma r20, r1, SIZE / 8 - 1
	add r1, r1, SIZE
	add r2, r2, -1, nz, .Lloop
	jump finish
