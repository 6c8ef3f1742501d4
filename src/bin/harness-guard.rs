fn main() {
    hooks::main("guard", hooks::guard::handle);
}
