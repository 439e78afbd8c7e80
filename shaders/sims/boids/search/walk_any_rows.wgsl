// Cells of any width, and sight across the faces.

fn walk(seen: ptr<function, Seen>, me: Observer, lane: u32) {
    visit_images(seen, me, 0u);
}
