// For compilers that have no instruction for it.
FN U32 bit_reverse(U32 x) {
    x = ((x >> 1) & 0x55555555u) | ((x & 0x55555555u) << 1);
    x = ((x >> 2) & 0x33333333u) | ((x & 0x33333333u) << 2);
    x = ((x >> 4) & 0x0f0f0f0fu) | ((x & 0x0f0f0f0fu) << 4);
    x = ((x >> 8) & 0x00ff00ffu) | ((x & 0x00ff00ffu) << 8);
#ifdef ON_OCLGRIND
    volatile // or LLVM makes a bit reversal or a rotation of this, and Oclgrind has neither
#endif
        U32 low = x >> 16;
    return low | (x << 16);
}
