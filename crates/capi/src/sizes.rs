//! Holds the structs that can grow to the sizes with which they were first released.

use std::mem::offset_of;

use crate::boundary::Growing;
use crate::*;

/// Each with its first size on 64-bit and on 32-bit targets. A program that was built then gives that size for ever.
macro_rules! released {
    ($($name:ident: $wide:literal, $narrow:literal;)*) => {$(
        // SAFETY: each is `repr(C)`, begins with `size`, and zero suits every field.
        unsafe impl Growing for $name {
            const LEAST: usize = if size_of::<usize>() == 8 { $wide } else { $narrow };
        }
        const _: () = assert!(offset_of!($name, size) == 0 && size_of::<$name>() >= $name::LEAST);
    )*};
}

released! {
    WalkableAgent: 32, 32;
    WalkableAgentDef: 24, 24;
    WalkableBake: 104, 52;
    WalkableCollider: 208, 172;
    WalkableCrossing: 240, 224;
    WalkableEdge: 52, 52;
    WalkableEvent: 16, 16;
    WalkableHit: 36, 36;
    WalkableLink: 40, 40;
    WalkableNavInfo: 72, 56;
    WalkableObstacle: 72, 60;
    WalkableOptionsDef: 48, 40;
    WalkableOrder: 56, 52;
    WalkableRouteInfo: 32, 24;
    WalkableVolume: 32, 24;
}

#[cfg(all(test, target_pointer_width = "64"))]
mod tests {
    use super::*;

    #[test]
    fn a_new_field_begins_where_the_released_struct_ended() {
        assert_eq!(offset_of!(WalkableAgent, is_queuing), WalkableAgent::LEAST);
        assert_eq!(offset_of!(WalkableAgentDef, tag), WalkableAgentDef::LEAST);
        assert_eq!(offset_of!(WalkableBake, links), WalkableBake::LEAST);
        assert_eq!(offset_of!(WalkableEvent, other), WalkableEvent::LEAST);
        assert_eq!(offset_of!(WalkableObstacle, is_door), WalkableObstacle::LEAST);
        assert_eq!(offset_of!(WalkableOptionsDef, keys), WalkableOptionsDef::LEAST);
    }

    #[test]
    fn the_other_structs_are_as_they_were_released() {
        fn is_unchanged<T: Growing>() -> bool {
            size_of::<T>() == T::LEAST
        }
        assert!(is_unchanged::<WalkableCrossing>() && is_unchanged::<WalkableEdge>());
        assert!(is_unchanged::<WalkableCollider>());
        assert!(is_unchanged::<WalkableHit>() && is_unchanged::<WalkableLink>());
        assert!(is_unchanged::<WalkableNavInfo>() && is_unchanged::<WalkableOrder>());
        assert!(is_unchanged::<WalkableRouteInfo>() && is_unchanged::<WalkableVolume>());
    }
}
