fn main() {
    hooks::main("context", hooks::context::handle);
}
