// Every command, in the order of `trochoid help`. The row COMMAND(x) stands for `const Command x_command`.
// Whoever includes this defines COMMAND.
COMMAND(devices)
COMMAND(scenes)
COMMAND(render)
COMMAND(sound)
COMMAND(film)
COMMAND(probe)
COMMAND(waves)
COMMAND(diff)
COMMAND(compare)
COMMAND(bench)
COMMAND(profile)
COMMAND(view)
