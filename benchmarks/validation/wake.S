// Probes the cost of waking a tasklet: two of them wake each other and stop, by turns.
	.set TURNS, 1
kernel:
	xor r1, id, 1
	move r2, TURNS
	jz id, .Lwake
.Lloop:
	stop true, .Lwake
.Lwake:
	jz r2, finish
	nop				// By now the other has stopped, so no resume is tried twice.
	nop
	nop
	resume r1, 0, nz, .
	add r2, r2, -1, nz, .Lloop
	jnz id, finish
	jump .Lloop
