fn main() {
    fairshare_explorer::web::start();
}
