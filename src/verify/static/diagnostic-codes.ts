/** The compiler's error codes, by what they mean to us. */
const CODES = {
  member: [2339, 2551, 2576, 2694, 2724],
  element: [7015, 7052, 7053],
  name: [
    2304, 2503, 2552, 2580, 2581, 2582, 2583, 2584, 2591, 2592, 2593, 2662, 2663, 2833, 2867, 2868, 18004,
  ],
  excess: [2353, 2561],
  arguments: [2345, 2554, 2555, 2556, 2559, 2560, 2575, 2769],
  count: [2554],
  tooFew: [2554, 2555],
  overloads: [2769],
  withoutNew: [2348],
  assignment: [1360, 2322, 2739, 2740, 2741, 2820],
  uncallable: [2349, 2351, 6234],
  // Resolution, JSX and module formats are judged by the target, and a type may be imported as a value.
  ours: [
    1202, 1203, 1378, 1470, 1471, 1479, 1543, 1544, 2307, 2732, 2792, 2834, 2835, 2874, 2875, 2882, 5097,
    6142, 6263, 7016, 7026, 7042, 8030, 17004, 17016, 18042, 18043,
  ],
  // Possibly undefined, unknown, used before it is assigned, a needless comparison, and their like.
  strictness: [
    2367, 2454, 2531, 2532, 2533, 2538, 2564, 2571, 2578, 2589, 2590, 2612, 2683, 2721, 2722, 2774, 2786,
    2790, 2794, 2810, 2869, 2872, 2873, 4111, 4114, 18046, 18047, 18048, 18049,
  ],
  // What the code's own author can see is wrong without any types.
  always: [2348, 2448, 2449, 2588, 2632, 2693, 2511],
  // A use of an API that is wrong wherever the code stands: a class called without `new`, or type arguments miscounted.
  misuse: [2314, 2348, 2511, 2558, 2707],
  twice: [2300, 2323, 2393, 2395, 2440, 2451, 2528],
  // `return`, `await`, `yield`, `break` or `super` with nothing round it, or a signature with no body.
  outOfPlace: [
    1104, 1105, 1107, 1108, 1155, 1163, 1182, 1184, 1232, 1233, 1258, 2335, 2337, 2390, 2391, 2660, 18016,
  ],
};

export const isCode = (code: number, ...groups: (keyof typeof CODES)[]) =>
  groups.some((group) => CODES[group].includes(code));

export const isImplicitAny = (code: number) => code >= 7000 && code < 7100;
