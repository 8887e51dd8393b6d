// Probes the replay rule. The second instruction of the chosen loop sees a pool of POOL even
// registers, counting those that it reads and the one that was just written.
	.set POOL, 2
	.set TURNS, 1
kernel:
	move r1, TURNS
	move r3, POOL
	jeq r3, 3, .Lthree
	jeq r3, 2, .Ltwo
.Lone:
	add r0, r0, r5
	add r0, r0, r5
	add r1, r1, -1, nz, .Lone
	jump finish
.Ltwo:
	add r0, r0, r2
	add r0, r0, r2
	add r1, r1, -1, nz, .Ltwo
	jump finish
.Lthree:
	add r0, r2, r4
	add r0, r2, r4
	add r1, r1, -1, nz, .Lthree
	jump finish
