// Two instructions a turn that touch only registers: the DMA loops, with no DMA.
	.set TURNS, 1
kernel:
	move r2, TURNS
.Lloop:
	add r1, r1, 8
	add r2, r2, -1, nz, .Lloop
	jump finish
