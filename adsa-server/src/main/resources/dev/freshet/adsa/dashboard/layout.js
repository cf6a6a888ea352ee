// Places a pipeline's boxes in columns, left to right. It knows nothing of the page.

const HEIGHT = 54;
const ROW_GAP = 8;
const NARROW_LANE = 6;
const MOST_BOXES_WITH_WIDE_LANES = 16;
const GROUP_PAD = 8;
const GROUP_HEAD = 26;
const FLAG = 16;
const NARROWEST_COLUMN = 190;
const WIDEST_COLUMN = 330;

/**
 * Boxes are {id, from: [id], group}, each after those it reads. Those with a group are tables: they share one column, in
 * a frame for each group. An edge that skips columns gets a lane in each, so that it crosses no box.
 */
export function layOut(boxes, availableWidth) {
  const { columns, edges } = arrange(boxes);
  const pitch = Math.max(NARROWEST_COLUMN, Math.min(WIDEST_COLUMN, (availableWidth - GROUP_PAD) / (columns.length - 0.2)));
  const frames = [];
  columns.forEach((slots, column) => {
    slots.forEach((slot) => Object.assign(slot, { x: column * pitch, width: pitch * 0.8 }));
    stack(slots, frames);
  });
  const slots = columns.flat();
  return {
    width: Math.floor((columns.length - 0.2) * pitch + GROUP_PAD),
    height: Math.max(...[...slots, ...frames].map((slot) => slot.y + slot.height)),
    boxes: slots.filter((slot) => slot.id),
    frames,
    edges: edges.map((route) => ({ from: route[0].id, path: path(route) })),
  };
}

function arrange(boxes) {
  const slots = new Map();
  const after = (box) => Math.max(-1, ...box.from.map((id) => slots.get(id).column)) + 1;
  let tableColumn;
  for (const box of boxes) {
    if (box.group) tableColumn ??= Math.max(...boxes.filter((other) => other.group).map(after));
    slots.set(box.id, { ...box, column: box.group ? tableColumn : after(box), height: HEIGHT, inputs: [] });
  }
  const columns = [];
  const place = (slot) => (columns[slot.column] ??= []).push(slot);
  // A lane as high as a box keeps its edge straight, which only a small graph has room for.
  const lane = boxes.length <= MOST_BOXES_WITH_WIDE_LANES ? HEIGHT : NARROW_LANE;
  const edges = [];
  for (const slot of slots.values()) {
    place(slot);
    for (const id of slot.from) {
      const route = [slots.get(id)];
      for (let column = route[0].column + 1; column < slot.column; column++) {
        route.push({ column, height: lane, inputs: [route.at(-1)] });
        place(route.at(-1));
      }
      slot.inputs.push(route.at(-1));
      edges.push([...route, slot]);
    }
  }
  return { columns, edges };
}

/** Puts each slot level with its inputs where it can, and else just below the one before it. */
function stack(slots, frames) {
  const wish = (slot) => (slot.inputs.length ? mean(slot.inputs.map(middle)) : FLAG + GROUP_HEAD + HEIGHT / 2);
  const standing = (slot) => (slot.group ? mean(slots.filter((other) => other.group === slot.group).map(wish)) : wish(slot));
  const order = slots.map((slot) => ({ slot, standing: standing(slot), group: slot.group ?? '', wish: wish(slot) }));
  order.sort((a, b) => a.standing - b.standing || a.group.localeCompare(b.group) || a.wish - b.wish || Boolean(a.slot.id) - Boolean(b.slot.id));
  let floor = FLAG;
  let frame = null;
  for (const { slot, wish: level } of order) {
    const opens = slot.group && slot.group !== frame?.group;
    if (frame && slot.group !== frame.group) {
      floor += GROUP_PAD + FLAG / 2;
      frame = null;
    }
    slot.y = Math.max(level - slot.height / 2, floor + (opens ? GROUP_HEAD : 0));
    floor = slot.y + slot.height + ROW_GAP;
    if (opens) {
      frame = { group: slot.group, x: slot.x - GROUP_PAD, y: slot.y - GROUP_HEAD, width: slot.width + 2 * GROUP_PAD };
      frames.push(frame);
    }
    if (frame) frame.height = slot.y + slot.height + GROUP_PAD - frame.y;
  }
}

function path([first, ...rest]) {
  let [x, y] = [first.x + first.width, middle(first)];
  let drawn = `M${x},${y}`;
  for (const slot of rest) {
    const bend = (x + slot.x) / 2;
    drawn += `C${bend},${y} ${bend},${middle(slot)} ${slot.x},${middle(slot)}`;
    [x, y] = [slot.x + slot.width, middle(slot)];
    if (!slot.id) drawn += `H${x}`;
  }
  return drawn;
}

const middle = (slot) => slot.y + slot.height / 2;
const mean = (numbers) => numbers.reduce((sum, number) => sum + number) / numbers.length;
