// @grid 4
Vertex corner() {}
float f() {}
float f() {}

// Two
// @grid 8
Vertex corner() {}
struct Uniforms {}
