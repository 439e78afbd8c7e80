// The D3Q19 lattice. Direction 0 is at rest; then come nine pairs, with 2 p + 1 along `LINKS[p]` and
// 2 p + 2 against it. A population is kept less its weight, so that f32 resolves a slow flow.

const PAIRS = 9u;
const LINKS = array(
    vec3i(1, 0, 0), vec3i(0, 1, 0), vec3i(0, 0, 1),
    vec3i(1, 1, 0), vec3i(1, 0, 1), vec3i(0, 1, 1),
    vec3i(1, -1, 0), vec3i(1, 0, -1), vec3i(0, 1, -1),
);
const REST_WEIGHT = 1.0 / 3.0;

fn weight(pair: u32) -> f32 {
    return select(1.0 / 36.0, 1.0 / 18.0, pair < 3u);
}

// A value for the direction along a link, and one for that against it.
alias Pair = vec2f;

struct Populations {
    rest: f32,
    pairs: array<Pair, PAIRS>,
}

struct Fluid {
    velocity: vec3f,
    // The density less 1, which is three times the pressure.
    excess: f32,
}

// The dot product with a link, which is known when compiling. It only adds.
fn along(link: vec3i, v: vec3f) -> f32 {
    let terms = select(select(-v, v, link > vec3(0)), vec3(-0.0), link == vec3(0));
    return terms.x + terms.y + terms.z;
}

fn fluid_of(f: Populations, force: vec3f) -> Fluid {
    var excess = f.rest;
    var momentum = 0.5 * force;
    #unroll 9
    for (var p = 0u; p < PAIRS; p++) {
        excess += f.pairs[p].x + f.pairs[p].y;
        momentum = select(momentum + vec3f(LINKS[p]) * (f.pairs[p].x - f.pairs[p].y), momentum, LINKS[p] == vec3(0));
    }
    return Fluid(momentum / (1.0 + excess), excess);
}

//     equilibrium = weight * density * (1 + 3 c.u + 9/2 (c.u)^2 - 3/2 u.u)
//
// The part of a pair's equilibrium that both directions share, and the part that changes sign.
fn equilibrium_parts(link: vec3i, weight: f32, fluid: Fluid) -> vec2f {
    let u = fluid.velocity;
    let density = 1.0 + fluid.excess;
    let speed = along(link, u);
    return weight * vec2(fluid.excess - 1.5 * density * dot(u, u) + 4.5 * density * speed * speed, 3.0 * density * speed);
}

fn from_parts(parts: vec2f) -> Pair {
    return Pair(parts.x + parts.y, parts.x - parts.y);
}

fn to_parts(pair: Pair) -> vec2f {
    return 0.5 * vec2(pair.x + pair.y, pair.x - pair.y);
}
