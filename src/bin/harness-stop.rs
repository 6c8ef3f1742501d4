fn main() {
    hooks::main("stop", hooks::stop::handle);
}
