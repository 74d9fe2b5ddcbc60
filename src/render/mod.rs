//! Trees as pictures.

mod graph;
