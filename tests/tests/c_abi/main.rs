//! The library as C and C++ programs use it.

mod c_host;
mod compiler;
mod cpp_host;
mod installed;
mod scenario;
mod symbols;
