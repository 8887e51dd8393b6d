// Six instructions for each of 256 elements: address, load, add, store, step, branch.
	.set TURNS, 1
kernel:
	move r1, 7
	move r5, TURNS
.Lblock:
	move r2, 0
.Lloop:
	lsl_add r3, r20, r2, 2
	lw r4, r3, 0
	add r4, r4, r1
	sw r3, 0, r4
	add r2, r2, 1
	jneq r2, 256, .Lloop
	add r5, r5, -1, nz, .Lblock
	jump finish
