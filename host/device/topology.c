// The machine, and where a GPU sits in it.
#include "failure.h"
#include "measure.h"

#include <errno.h>
#include <glib.h>
#include <hwloc.h>

struct trc_topology {
    hwloc_topology_t machine;
    hwloc_bitmap_t allowed; // the thread's binding at the start
    bool can_bind;
};

trc_topology *trc_topology_open(trc_error *error) {
    hwloc_topology_t machine = NULL;
    // PCI devices only: hwloc's plug-ins would start every driver to find the others.
    if (hwloc_topology_init(&machine) != 0 ||
        hwloc_topology_set_type_filter(machine, HWLOC_OBJ_PCI_DEVICE, HWLOC_TYPE_FILTER_KEEP_IMPORTANT) !=
            0 ||
        hwloc_topology_load(machine) != 0) {
        trc_fail(error, TRC_ERROR_DEVICE, "hwloc could not describe this machine (%s); try its lstopo",
                 g_strerror(errno));
        if (machine)
            hwloc_topology_destroy(machine);
        return NULL;
    }
    trc_topology *topology = g_new(trc_topology, 1);
    *topology = (trc_topology){.machine = machine, .allowed = hwloc_bitmap_alloc()};
    topology->can_bind = hwloc_get_cpubind(machine, topology->allowed, HWLOC_CPUBIND_THREAD) == 0;
    return topology;
}

void trc_topology_close(trc_topology *topology) {
    if (!topology)
        return;
    if (topology->can_bind)
        hwloc_set_cpubind(topology->machine, topology->allowed, HWLOC_CPUBIND_THREAD);
    hwloc_bitmap_free(topology->allowed);
    hwloc_topology_destroy(topology->machine);
    g_free(topology);
}

static const char *info_of(hwloc_obj_t object, const char *name) {
    const char *text = object ? hwloc_obj_get_info_by_name(object, name) : NULL;
    return text ? text : "";
}

trc_machine trc_topology_machine(const trc_topology *topology) {
    hwloc_topology_t all = topology->machine;
    hwloc_obj_t root = hwloc_get_root_obj(all);
    trc_machine machine = {.packages = hwloc_get_nbobjs_by_type(all, HWLOC_OBJ_PACKAGE),
                           .numa_nodes = hwloc_get_nbobjs_by_type(all, HWLOC_OBJ_NUMANODE),
                           .cores = hwloc_get_nbobjs_by_type(all, HWLOC_OBJ_CORE),
                           .threads = hwloc_get_nbobjs_by_type(all, HWLOC_OBJ_PU),
                           .memory = root->total_memory};
    g_strlcpy(machine.cpu, info_of(hwloc_get_obj_by_type(all, HWLOC_OBJ_PACKAGE, 0), "CPUModel"),
              sizeof machine.cpu);
    // Not the system's release, which may hold a user's or a host's name.
    g_snprintf(machine.system, sizeof machine.system, "%s %s", info_of(root, "OSName"),
               info_of(root, "Architecture"));
    return machine;
}

void trc_topology_bind(trc_topology *topology, const trc_device_info *device, char *list, size_t size) {
    list[0] = '\0';
    hwloc_obj_t gpu = *device->pci ? hwloc_get_pcidev_by_busidstring(topology->machine, device->pci) : NULL;
    if (!gpu || !topology->can_bind)
        return;
    hwloc_bitmap_t near = hwloc_bitmap_alloc();
    hwloc_bitmap_and(near, hwloc_get_non_io_ancestor_obj(topology->machine, gpu)->cpuset, topology->allowed);
    if (!hwloc_bitmap_iszero(near) && hwloc_set_cpubind(topology->machine, near, HWLOC_CPUBIND_THREAD) == 0)
        hwloc_bitmap_list_snprintf(list, size, near);
    hwloc_bitmap_free(near);
}
