//! Bakes triangles into navigation meshes.
