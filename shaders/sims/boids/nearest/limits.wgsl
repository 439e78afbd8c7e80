// The most nearest neighbours that a boid can attend to. Mirrored in `params.rs`.
const MOST_NEAREST = 16u;
