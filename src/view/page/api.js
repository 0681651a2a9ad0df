// Asks the server. Addresses are relative, so they carry the page's token.

/** @typedef {{signal?: AbortSignal, onProgress?: (at: {island: number, generation: number}) => void}} Care */

const UNDER_WAY = 202;
const BYTES_PER_SLOT = 12;

/**
 * The server does long work a little at a time, and carries on each time that it is asked again.
 * @param {string} topic
 * @param {Record<string, number>} query
 * @param {Care} care
 */
async function request(topic, query, care) {
  const address = `api/${topic}?${Object.entries(query)
    .map((pair) => pair.join("="))
    .join("&")}`;
  for (;;) {
    const response = await fetch(address, { signal: care.signal }).catch(() => {
      throw new Error("The viewer's server does not answer. Has it ended, or the ssh tunnel?");
    });
    if (!response.ok) throw new Error(await response.text());
    if (response.status !== UNDER_WAY) return response;
    const at = await response.json();
    if (care.onProgress) care.onProgress(at);
  }
}

/** @returns {Promise<Run>} */
export const fetchRun = async () => (await request("run", {}, {})).json();

/** @type {(island: number) => Promise<{standings: Standings}>} */
export const fetchChart = async (island) => (await request("chart", { island }, {})).json();

/** @type {(generation: number) => Promise<Archipelago>} */
export const fetchMap = async (generation) => (await request("map", { generation }, {})).json();

/** @type {(island: number, generation: number, care: Care) => Promise<Scene>} */
export const fetchScene = async (island, generation, care) =>
  (await request("scene", { island, generation }, care)).json();

/**
 * At least one frame, and at most `count`.
 * @param {Scene} scene
 * @param {{tick: number, count: number, stride: number, slot?: number}} query
 * @param {Care} care
 * @returns {Promise<Frame[]>}
 */
export async function fetchFrames(scene, query, care) {
  const { island, generation, slots } = scene;
  const bytes = await (await request("frames", { island, generation, ...query }, care)).arrayBuffer();
  const length = new DataView(bytes).getUint32(0, true);
  /** @type {{frames: Frame[], creature?: Creature}} */
  const { frames, creature } = JSON.parse(new TextDecoder().decode(new Uint8Array(bytes, 4, length)));
  return frames.map((figures, index) => {
    const start = 4 + length + index * slots * BYTES_PER_SLOT;
    return {
      ...figures,
      scene,
      creature,
      others: [],
      x: new Uint32Array(bytes, start, slots),
      y: new Uint32Array(bytes, start + 4 * slots, slots),
      heading: new Uint16Array(bytes, start + 8 * slots, slots),
      state: new Uint8Array(bytes, start + 10 * slots, slots),
      level: new Uint8Array(bytes, start + 11 * slots, slots),
    };
  });
}

export const stopServer = () => fetch("api/quit", { method: "POST" });
