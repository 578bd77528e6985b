// The kernel language as OpenCL C 1.2. dialect/c.h says what each name means.
#define FN static inline __attribute__((always_inline))
#define STRUCT(name)                                                                                         \
    typedef struct name name;                                                                                \
    struct name
#define ALIGNED_STRUCT(name)                                                                                 \
    typedef struct name name;                                                                                \
    struct __attribute__((aligned(16))) name
#define KERNEL __kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void
#define GLOBAL __global
#define GROUP_X ((int)get_group_id(0))
#define GROUP_Y ((int)get_group_id(1))
#define ITEM ((int)get_local_id(0))
