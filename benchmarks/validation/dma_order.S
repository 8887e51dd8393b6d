// Probes the DMA queue's order. While tasklet 0 holds the engine, the others ask for it, the
// highest first. The host reads when each of them finished.
kernel:
	move r1, id
	sub r1, TASKLETS, r1
	lsl r1, r1, 3
	jz id, .Lread
.Lwait:
	add r1, r1, -1, nz, .Lwait
.Lread:
	move r1, 0
	ldma r20, r1, 255
	jump finish
