//! What the tracker counts, and which calls create and release it.

pub struct Resource {
    /// Its column's name, except for memory, which has no counter.
    pub name: &'static str,
    pub noun: &'static str,
    creators: &'static [&'static str],
    releasers: &'static [&'static str],
}

const fn resource(
    name: &'static str,
    noun: &'static str,
    creators: &'static [&'static str],
    releasers: &'static [&'static str],
) -> Resource {
    Resource { name, noun, creators, releasers }
}

/// The resources before [`MEMORY`] are handles.
pub const HANDLES: usize = 10;
/// A program makes the first few kinds of handle once, and the others for each piece of work.
pub const SETUP_HANDLES: usize = 4;
pub const CONTEXTS: usize = 0;
pub const MEMORY: usize = HANDLES;

/// In the order of the tracker's columns.
pub static RESOURCES: [Resource; HANDLES + 1] = [
    resource("Contexts", "context", &["zeContextCreate"], &["zeContextDestroy"]),
    resource(
        "CommandQueues",
        "command queue",
        &["zeCommandQueueCreate"],
        &["zeCommandQueueDestroy"],
    ),
    resource("Modules", "module", &["zeModuleCreate"], &["zeModuleDestroy"]),
    resource("Kernels", "kernel", &["zeKernelCreate"], &["zeKernelDestroy"]),
    resource("EventPools", "event pool", &["zeEventPoolCreate"], &["zeEventPoolDestroy"]),
    resource(
        "CommandLists",
        "command list",
        &["zeCommandListCreate", "zeCommandListCreateImmediate"],
        &["zeCommandListDestroy"],
    ),
    resource("Events", "event", &["zeEventCreate"], &["zeEventDestroy"]),
    resource("Fences", "fence", &["zeFenceCreate"], &["zeFenceDestroy"]),
    resource("Images", "image", &["zeImageCreate", "zeImageViewCreateExt"], &["zeImageDestroy"]),
    resource("Samplers", "sampler", &["zeSamplerCreate"], &["zeSamplerDestroy"]),
    resource(
        "Memory",
        "allocation",
        &["zeMemAllocDevice", "zeMemAllocHost", "zeMemAllocShared"],
        &["zeMemFree", "zeMemFreeExt"],
    ),
];

/// What a call does to the resource with this index.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    Creates(usize),
    Releases(usize),
    Neither,
}

impl Effect {
    pub fn of(api: &[u8]) -> Self {
        let is_among =
            |names: &[&str]| names.iter().any(|name| api.eq_ignore_ascii_case(name.as_bytes()));
        let created = RESOURCES.iter().position(|resource| is_among(resource.creators));
        let released = RESOURCES.iter().position(|resource| is_among(resource.releasers));
        created.map(Self::Creates).or(released.map(Self::Releases)).unwrap_or(Self::Neither)
    }

    pub fn is_release(self) -> bool {
        matches!(self, Self::Releases(_))
    }
}
