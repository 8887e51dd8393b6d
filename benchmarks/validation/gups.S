// Reads 8 bytes at a random place in 16 MiB, changes them, and writes them back.
	.set TURNS, 1
kernel:
	lsl r0, id, 20
	add r0, r0, 2463534
	move r2, TURNS
.Lloop:
	lsl r1, r0, 13			// Marsaglia's xorshift.
	xor r0, r0, r1
	lsr r1, r0, 17
	xor r0, r0, r1
	lsl r1, r0, 5
	xor r0, r0, r1
	and r3, r0, 16777208
	ldma r20, r3, 0
	lw r1, r20, 0
	xor r1, r1, r0
	sw r20, 0, r1
	sdma r20, r3, 0
	add r2, r2, -1, nz, .Lloop
	jump finish
