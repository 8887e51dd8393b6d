// Copies 8 bytes within WRAM. The lines between the two marks are repeated 128 times.
	.set TURNS, 1
kernel:
	add r1, r20, 1024
	move r4, TURNS
.Lloop:
// repeat
	ld d2, r20, 0
	sd r1, 0, d2
// end
	add r4, r4, -1, nz, .Lloop
	jump finish
