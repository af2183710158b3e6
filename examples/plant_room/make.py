#!/usr/bin/env python3
"""Writes the example model into a folder: a plant room of 8 by 6 m, as structure.ifc and services.ifc.

Lengths are millimetres. Comments mark the twelve clashes that are planted in it, and the near misses and the intended
overlaps that a checker must not report.
"""

import argparse
import math
import sys
from pathlib import Path

sys.dont_write_bytecode = True

from ifc_writer import Model, Solid, Vector, X, Y, Z, listed  # noqa: E402

STOREYS = {"Ground floor": 0.0, "Roof": 3650.0}
CEILING = 3400
PLINTH = 150
MAINS_HEIGHT = 2500
MAIN_DIAMETER = 114.3


def add_shell(model: Model) -> None:
    def concrete(entity: str, name: str, solid: Solid, storey: str = "") -> str:
        return model.element(entity, name, solid, material="Concrete", storey=storey)

    concrete("Slab", "Floor slab", model.box((-200, 8200), (-200, 6200), (-250, 0)))
    roof = concrete("Slab", "Roof slab", model.box((-200, 8200), (-200, 6200), (CEILING, 3650)), "Roof")
    south = concrete("Wall", "South wall", model.box((-200, 8200), (-200, 0), (0, CEILING)))
    north = concrete("Wall", "North wall", model.box((-200, 8200), (6000, 6200), (0, CEILING)))
    west = concrete("Wall", "West wall", model.box((-200, 0), (0, 6000), (0, CEILING)))
    east = concrete("Wall", "East wall", model.box((8000, 8200), (0, 6000), (0, CEILING)))
    model.flags([south, north, west, east], "Pset_WallCommon", LoadBearing=True, IsExternal=True)
    concrete("Footing", "Air handler plinth", model.box((600, 3200), (4300, 5700), (0, PLINTH)))
    concrete("Footing", "Boiler plinth", model.box((5000, 6200), (4600, 5700), (0, PLINTH)))
    concrete("Footing", "Pump plinth", model.box((5100, 6100), (3450, 4150), (0, PLINTH)))

    # Intended: the door's frame is set 30 mm into the wall whose opening it fills.
    frame = [((770, 860), (0, 2040)), ((1940, 2030), (0, 2040)), ((770, 2030), (2040, 2130))]
    parts = [model.box(x, (-120, 20), z) for x, z in frame]
    parts += [model.box((860, 1940), (-40, 10), (10, 2040)), model.box((1740, 1880), (10, 60), (1030, 1055))]
    door = model.element("Door", "Plant room door", *parts, material="Steel")
    model.opening(south, "Doorway", model.box((800, 2000), (-300, 100), (0, 2100)), door)

    model.opening(roof, "Flue opening", model.cylinder(260, (5600, 5250, 3300), (5600, 5250, 3750)))
    # A skin: this hole is 0.3 mm too small for the flow main.
    model.opening(east, "Core hole", model.cylinder(114, (7900, 2600, MAINS_HEIGHT), (8300, 2600, MAINS_HEIGHT)))


def add_steel_frame(model: Model) -> None:
    def member(entity: str, name: str, sizes: tuple[float, ...], start: Vector, end: Vector) -> str:
        section = model.profile("IShape", *sizes, unset=2)
        return model.element(entity, name, model.bar(section, start, end), material="Steel")

    # Width, depth, web, flange and root radius.
    heb_200, ipe_400, ipe_240 = (200, 200, 9, 15, 18), (180, 400, 8.6, 13.5, 21), (120, 240, 6.2, 9.8, 15)
    # Intended: the joists are drawn straight through the girder, but all are one assembly.
    parts = [
        member("Column", "Column C1", heb_200, (4000, 150, 0), (4000, 150, 3000)),
        member("Column", "Column C2", heb_200, (4000, 5850, 0), (4000, 5850, 3000)),
        member("Beam", "Girder G1", ipe_400, (4000, 0, 3200), (4000, 6000, 3200)),
        member("Beam", "Joist J1", ipe_240, (0, 2000, 3280), (8000, 2000, 3280)),
        member("Beam", "Joist J2", ipe_240, (0, 4000, 3280), (8000, 4000, 3280)),
    ]
    model.assembly("Steel frame", parts)


def add_ventilation(model: Model) -> None:
    def part(entity: str, name: str, *solids: Solid, system: str = "Supply air") -> str:
        return model.element(entity, name, *solids, material="Galvanised steel", system=system)

    panels = [model.box((x, x + 700), (4375, 4400), (300, 1650)) for x in (770, 1550, 2330)]
    unit = part("UnitaryEquipment", "Air handler", model.box((700, 3100), (4400, 5600), (PLINTH, 1750)), *panels)

    section = model.profile("RectangleHollow", 400, 600, 1, unset=2)
    riser = part("DuctSegment", "Supply riser", model.bar(section, (2400, 5000, 1750), (2400, 5000, 2450)))
    bend = part("DuctFitting", "Supply bend", model.revolved(section, model.frame((2400, 5000, 2450)), 400, 90))
    # Clash: the duct runs 50 mm too high to pass under the girder.
    duct = part("DuctSegment", "Supply duct", model.bar(section, (2800, 5000, 2850), (6900, 5000, 2850), Z))
    louvres = [model.box((6940, 6970), (4720, 5280), (z, z + 30)) for z in range(2690, 3020, 60)]
    grille = part("AirTerminal", "Supply grille", model.box((6900, 6940), (4670, 5330), (2620, 3080)), *louvres)

    # Clash: the north wall has no opening for the intake.
    route: list[Vector] = [(1200, 6500, 2600), (1200, 5500, 2600), (1200, 5000, 2600), (1200, 5000, 1750)]
    intake = part("DuctSegment", "Outside air duct", model.tube(400, route[:2]), system="Outside air")
    elbow = part("DuctFitting", "Outside air bend", model.tube(400, route[1:], 400), system="Outside air")
    model.connect(intake, elbow, unit, riser, bend, duct, grille)


def add_pump(model: Model, name: str, x: float) -> str:
    solids = [
        model.box((x - 110, x + 110), (3680, 3920), (PLINTH, 330)),
        model.cylinder(300, (x, 3800, 330), (x, 3800, 570)),
        model.cylinder(130, (x, 3575, 450), (x, 4025, 450)),
        model.cylinder(220, (x, 3550, 450), (x, 3575, 450)),
        model.cylinder(220, (x, 4025, 450), (x, 4050, 450)),
        model.cylinder(230, (x, 3800, 570), (x, 3800, 960)),
    ]
    return model.element("Pump", name, *solids, material="Cast iron", system="Heating")


def add_heating_main(model: Model, name: str, x: float, y: float) -> tuple[str, str]:
    """From the boiler through a pump and a valve, then east out of the room. Returns its first and last pipe."""

    def pipe(part: str, *route: Vector) -> str:
        solid = model.tube(MAIN_DIAMETER, route, 150)
        return model.element("PipeSegment", f"{name} {part}", solid, material="Steel", system="Heating")

    connection = pipe("connection", (x, 4700, 450), (x, 4050, 450))
    pump = add_pump(model, f"{name} pump", x)
    # Intended: both pipes reach 20 mm into the valve that their ports connect them to.
    riser = pipe("riser", (x, 3550, 450), (x, y, 450), (x, y, 1220))
    bend = pipe("bend", (x, y, 1380), (x, y, MAINS_HEIGHT), (x + 200, y, MAINS_HEIGHT))
    main = pipe("main", (x + 200, y, MAINS_HEIGHT), (8600, y, MAINS_HEIGHT))
    solids = [
        model.cylinder(190, (x, y, 1200), (x, y, 1400)),
        model.cylinder(30, (x, y - 80, 1300), (x, y - 220, 1300)),
        model.cylinder(200, (x, y - 220, 1300), (x, y - 240, 1300)),
    ]
    valve = model.element("Valve", f"{name} valve", *solids, material="Cast iron", system="Heating")
    model.connect(connection, pump, riser, valve, bend, main)
    return connection, main


def add_heating(model: Model) -> None:
    casing = model.box((5100, 6100), (4700, 5600), (PLINTH, 1650)), model.box((5350, 5850), (4660, 4700), (1250, 1550))
    boiler = model.element("Boiler", "Boiler", *casing, material="Steel", system="Heating")
    # Clash: the flue rises through the side of the supply duct.
    flue = model.tube(200, [(5600, 5250, 1650), (5600, 5250, 4400)], wall=1)
    model.element("DuctSegment", "Flue", flue, material="Stainless steel", system="Flue gas")

    flow_start, flow_main = add_heating_main(model, "Flow", 5350, 2600)
    # Clash: the east wall has a hole for the flow main, but none for the return.
    return_start, _ = add_heating_main(model, "Return", 5850, 3000)
    model.connect(return_start, boiler, flow_start)
    # Clash: one pump was pasted twice.
    add_pump(model, "Flow pump (copy)", 5350)

    # Intended: insulation is drawn solid, around the pipe that it covers.
    sleeve = model.cylinder(200, (5550, 2600, MAINS_HEIGHT), (7950, 2600, MAINS_HEIGHT))
    insulation = model.element("Covering", "Flow main insulation", sleeve, material="Mineral wool", system="Heating")
    model.relate("CoversBldgElements", flow_main, listed([insulation]))

    # Clash: the tank stands 30 mm too close to the east wall.
    head = [(450 * math.cos(step * math.pi / 12), 1850 + 220 * math.sin(step * math.pi / 12)) for step in range(6)]
    half_section = model.outline([(0, 0), (450, 0), *head, (0, 2070)])
    tank = model.revolved(half_section, model.frame((7580, 4900, 0), (0, -1, 0), X), 0, 360)
    model.element("Tank", "Buffer tank", tank, material="Steel", system="Heating")


def add_water_and_gas(model: Model) -> None:
    # Clash: the water pipe goes through the girder's web.
    route: list[Vector] = [(400, 1200, 0), (400, 1200, 3200), (7600, 1200, 3200), (7600, 1200, 1000)]
    model.element("PipeSegment", "Cold water pipe", model.tube(54, route, 80), material="Copper", system="Water")
    # Clash: the gas pipe crosses the water pipe only 30 mm above it.
    route = [(4700, 0, 3230), (4700, 1600, 3230), (4700, 1600, 2300), (4700, 5000, 2300), (4700, 5000, 900)]
    gas = model.tube(42.4, [*route, (5100, 5000, 900)], 65)
    model.element("PipeSegment", "Gas pipe", gas, material="Steel", system="Gas")


def add_electrics(model: Model) -> None:
    # Clash: the tray clears the bare mains by a millimetre, but not the flow main's insulation.
    channel = [(-150, 0), (150, 0), (150, 60), (147, 60), (147, 3), (-147, 3), (-147, 60), (-150, 60)]
    height = MAINS_HEIGHT + MAIN_DIAMETER / 2 + 1
    tray = model.bar(model.outline(channel), (6800, 0, height), (6800, 4300, height))
    model.element("CableCarrierSegment", "Cable tray", tray, material="Galvanised steel", system="Power")

    # Clash: the switchboard takes 50 mm of a column. That it is also 1 mm into the wall is within the tolerance.
    doors = [model.box((x, x + 560), (400, 420), (100, 1950)) for x in (4080, 4660)]
    board = model.box((4050, 5250), (-1, 400), (0, 2000))
    model.element("ElectricDistributionBoard", "Switchboard", board, *doors, system="Power")

    # Clash: this box is buried in the west wall, where no surfaces cross.
    model.element("JunctionBox", "Junction box", model.box((-150, -50), (2900, 3100), (1400, 1600)), system="Power")

    # Clash: the first light hangs 20 mm into a joist.
    for number, (x, y) in enumerate([(2000, 2000), (2000, 3400), (6000, 600), (6000, 3400)], 1):
        housing = model.bar(model.profile("RoundedRectangle", 160, 80, 25), (x - 600, y, 3140), (x + 600, y, 3140), Y)
        model.element("LightFixture", f"Light L{number}", housing, system="Lighting")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where to write the two files")
    folder = parser.parse_args().folder
    folder.mkdir(parents=True, exist_ok=True)

    structure = Model("structure", STOREYS)
    add_shell(structure)
    add_steel_frame(structure)
    structure.room("Plant room", structure.box((0, 8000), (0, 6000), (0, CEILING)))
    structure.grid({"A": 0, "B": 4000, "C": 8000}, {"1": 0, "2": 2000, "3": 4000, "4": 6000}, overhang=1000)
    structure.write(folder)

    services = Model("services", STOREYS)
    add_ventilation(services)
    add_heating(services)
    add_water_and_gas(services)
    add_electrics(services)
    services.write(folder)


if __name__ == "__main__":
    main()
