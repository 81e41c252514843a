"""Prints a scene for timing the window: 200 by 200 dark squares, 5,000 walls, 50 lights and 500 creatures."""

import random
from itertools import cycle, product

SIDE = 200
HEROES = ["fighter 5", "wizard 5", "cleric 5", "rogue 5"]
MONSTERS = ["orc", "goblin", "wolf", "skeleton", "gnoll"]


def column(x: int) -> str:
    return (column(x // 26 - 1) if x >= 26 else "") + chr(ord("A") + x % 26)


def main() -> None:
    dice = random.Random(3)
    corners = list(product(range(SIDE), repeat=2))
    edges = [[x, y, x + dx, y + 1 - dx] for x, y in corners for dx in (0, 1)]
    middle = [(100 + n, 100) for n in range(len(HEROES))]
    posts = middle + dice.sample([corner for corner in corners if corner not in middle], 546)
    squares = (f"{column(x)}{y + 1}" for x, y in posts)

    print('name = "Large"\nrules = "house"\nseed = 1')
    print(f'[map]\nsize = [{SIDE}, {SIDE}]\nlight = "dark"\nwalls = {dice.sample(edges, 5000)}')
    for n, (base, at) in enumerate(zip(HEROES, squares)):
        print(f'[[hero]]\nname = "H{n}"\nbase = "{base}"\nat = "{at}"\ninitiative = {40 - n}')
    for _, at in zip(range(50), squares):
        print(f'[[map.lights]]\nat = "{at}"')
    for n, (base, at) in enumerate(zip(cycle(MONSTERS), squares)):
        print(f'[[creature]]\nname = "M{n}"\nbase = "{base}"\nat = "{at}"')


if __name__ == "__main__":
    main()
