fn main() {
    hooks::main("record", hooks::record::handle);
}
