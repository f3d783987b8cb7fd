"""Writes random MJCF models that mix the features of core/sim/mjcf. MuJoCo refuses a few of them."""

from random import Random

FLAGS = "constraint frictionloss limit contact spring damper gravity actuation filterparent refsafe eulerdamp"


def tag(element: str, attributes: dict[str, str], *children: str) -> str:
    written = "".join(f' {name}="{value}"' for name, value in attributes.items())
    return f"<{element}{written}>\n{''.join(children)}</{element}>\n" if children else f"<{element}{written}/>\n"


class Writer:
    def __init__(self, rng: Random) -> None:
        self.rng = rng
        self.names: dict[str, list[str]] = {"body": ["world"], "geom": [], "joint": [], "tendon": [], "default": []}

    def name(self, kind: str) -> str:
        self.names[kind].append(f"{kind[0]}{len(self.names[kind])}")
        return self.names[kind][-1]

    def pick(self, words: str) -> str:
        return self.rng.choice(words.split())

    def numbers(self, count: int, low: float = -1, high: float = 1) -> str:
        return " ".join(f"{self.rng.uniform(low, high):.2f}" for _ in range(count))

    def some(self, chance: float, **attributes: str) -> dict[str, str]:
        return {name: value for name, value in attributes.items() if self.rng.random() < chance}

    def one(self, **attributes: str) -> dict[str, str]:
        return dict([self.rng.choice(list(attributes.items()))])

    def times(self, low: int, high: int) -> range:
        return range(self.rng.randint(low, high))

    def in_class(self, attribute: str = "class") -> dict[str, str]:
        return self.some(0.4, **{attribute: self.rng.choice(["main", *self.names["default"]])})

    def span(self) -> str:
        return f"{self.numbers(1, -2, -0.1)} {self.numbers(1, 0.1, 2)}"

    def solref(self) -> str:
        return self.numbers(2, -90, -1) if self.rng.random() < 0.2 else self.numbers(2, 0.01, 1)

    def pose(self) -> dict[str, str]:
        n = self.numbers
        turn = self.one(
            quat=n(4), euler=n(3, -200, 200), axisangle=f"{n(3)} {n(1, -400, 400)}", xyaxes=n(6), zaxis=n(3)
        )
        return self.some(0.6, pos=n(3), **turn)

    def contact(self, frictions: int) -> dict[str, str]:
        n, count = self.numbers, self.rng.randint
        softness = self.some(0.3, solref=self.solref(), solimp=n(count(1, 4), 0.1, 0.9))
        return softness | self.some(
            0.3, condim=self.pick("1 3 4 6"), friction=n(count(1, frictions), 0, 2), margin=n(1, 0, 0.1)
        )

    def geom(self) -> dict[str, str]:
        n, pick = self.numbers, self.pick
        shape = self.some(
            0.7, type=pick("sphere capsule ellipsoid cylinder box"), size=n(self.rng.randint(1, 3), 0.05, 0.4)
        )
        filters = self.some(
            0.3, contype=pick("0 1 2"), conaffinity=pick("0 1 3"), priority=pick("0 1"), solmix=pick("0 1 3")
        )
        weight = self.some(0.2, mass=n(1, 0, 9), density=n(1, 1, 900), group=pick("0 1 2 3 4"))
        return shape | filters | weight | self.contact(3) | self.some(0.2, rgba=n(4, 0, 1), material="paint")

    def placed_geom(self) -> str:
        ends = {"type": self.pick("capsule cylinder box ellipsoid"), "pos": "0 0 0", "fromto": self.numbers(6)}
        place = ends if self.rng.random() < 0.25 else self.pose()
        return tag("geom", {"name": self.name("geom")} | self.in_class() | self.geom() | place)

    def limit(self) -> dict[str, str]:
        softness = self.some(0.2, solreflimit=self.solref(), solimplimit=self.numbers(3, 0.1, 0.9))
        return softness | self.some(
            0.3, range=self.span(), margin=self.numbers(1, 0, 0.1), limited=self.pick("auto false")
        )

    def tendon(self) -> dict[str, str]:
        length = self.rng.choice([self.numbers(1), self.span()])
        forces = self.some(0.3, stiffness=self.numbers(1, 0, 9), damping=self.numbers(1, 0, 9), springlength=length)
        return self.limit() | forces

    def joint(self) -> dict[str, str]:
        n = self.numbers
        place = self.some(0.3, pos=n(3), axis=n(3), ref=n(1), springref=n(1), actuatorfrcrange=self.span())
        forces = {name: n(1, 0, 2) for name in ("stiffness", "damping", "frictionloss")}
        rare = self.some(0.1, springdamper=n(2, 0.1, 1), solreffriction=self.solref(), solimpfriction=n(2, 0.1, 0.9))
        return place | self.some(0.3, armature=n(1, 0.01, 1), **forces) | rare | self.limit()

    def joints(self, top: bool) -> list[str]:
        kind = self.pick("free freejoint ball none scalar scalar" if top else "ball none scalar scalar")
        if kind in ("none", "freejoint"):
            return [] if kind == "none" else [tag(kind, {})]
        if kind != "scalar":
            return [tag("joint", self.in_class() | self.joint() | {"type": kind, "range": "0 " + self.pick("0 1 40")})]
        named = [{"name": self.name("joint"), "type": self.pick("hinge slide")} for _ in self.times(1, 2)]
        return [tag("joint", joint | self.in_class() | self.joint()) for joint in named]

    def inertial(self) -> str:
        n = self.numbers
        full = {"fullinertia": f"{n(3, 1.5, 2)} {n(3, -0.2, 0.2)}"}
        moments = full if self.rng.random() < 0.5 else self.pose() | {"diaginertia": n(3, 0.8, 2)}
        return tag("inertial", moments | {"pos": n(3), "mass": n(1, 0.1, 9)})

    def framed(self, text: str) -> str:
        if self.rng.random() < 0.8:
            return text
        return tag("frame", self.pose() | self.in_class("childclass") | self.in_class(), self.framed(text))

    def body(self, depth: int) -> str:
        attributes = {"name": self.name("body")} | self.pose() | self.in_class("childclass")
        parts = self.joints(depth == 0) + [self.placed_geom() for _ in self.times(1, 2)]
        parts += [self.inertial()] if self.rng.random() < 0.25 else []
        parts += [tag("site", self.in_class() | self.pose()) for _ in self.times(0, 1)]
        parts += [self.body(depth + 1) for _ in self.times(0, 2 - depth)]
        self.rng.shuffle(parts)
        return tag("body", attributes, *map(self.framed, parts))

    def actuator(self, target: dict[str, str]) -> str:
        n = self.numbers
        kind, own = self.rng.choice(
            [
                ("motor", {}),
                ("position", {"kp": n(1, 1, 90)} | self.one(kv=n(1, 0, 9), dampratio=n(1, 0, 2))),
                ("velocity", {"kv": n(1, 0, 9)}),
                ("general", {"gainprm": n(1, 1, 9), "biasprm": n(3, -1, 0), "biastype": self.pick("none affine")}),
            ]
        )
        common = self.some(0.3, gear=n(1, -9, 9), ctrlrange=self.span(), forcerange=self.span(), group=self.pick("0 1"))
        return tag(kind, target | common | self.some(0.7, **own))

    def default(self, depth: int) -> str:
        name = {"class": self.name("default")} if depth else {}
        geom = self.geom() | self.some(0.3, **self.pose()) | ({} if depth else {"size": self.numbers(3, 0.05, 0.4)})
        parts = [tag("geom", geom), tag("joint", self.joint()), tag("site", self.pose()), self.actuator({})]
        parts += [tag("pair", self.contact(5)), tag("tendon", self.tendon())]
        parts += [self.default(depth + 1) for _ in self.times(0, 2 - depth)]
        self.rng.shuffle(parts)
        return tag("default", name, *parts)

    def settings(self) -> list[str]:
        n, pick = self.numbers, self.pick
        angles = self.some(0.5, angle="radian", eulerseq="".join(self.rng.choices("xyzXYZ", k=3)))
        bounds = self.some(0.15, boundmass=n(1, 0, 9), boundinertia=n(1, 0, 1), settotalmass=n(1, 1, 50))
        inertia = self.some(0.2, inertiafromgeom=pick("true auto"), balanceinertia="true", inertiagrouprange="0 3")
        medium = self.some(0.3, gravity=n(3), wind=n(3), density=n(1, 0, 9), viscosity=n(1, 0, 1), impratio=n(1, 1, 9))
        option = medium | self.some(0.3, integrator=pick("RK4 implicitfast"), timestep="0.01", actuatorgroupdisable="1")
        flags = self.some(0.1, **dict.fromkeys(FLAGS.split(), "disable"))
        return [tag("compiler", angles | bounds | inertia), tag("option", option, tag("flag", flags))]

    def contacts(self) -> str:
        geoms, bodies = (self.rng.sample(self.names[kind], 2) for kind in ("geom", "body"))
        pair = tag("pair", {"geom1": geoms[0], "geom2": geoms[1]} | self.in_class() | self.contact(5))
        return tag("contact", {}, pair, tag("exclude", {"body1": bodies[0], "body2": bodies[1]}))

    def drives(self) -> list[str]:
        joints = self.names["joint"]
        if len(joints) < 2:
            return []
        terms = [tag("joint", {"joint": joint, "coef": self.numbers(1)}) for joint in self.rng.sample(joints, 2)]
        tendon = tag("fixed", {"name": self.name("tendon")} | self.in_class() | self.tendon(), *terms)
        targets = [self.one(joint=joint, jointinparent=joint, tendon="t0") for joint in joints[:4]]
        actuators = [self.actuator(target | self.in_class()) for target in targets]
        return [tag("tendon", {}, tendon), tag("actuator", {}, *actuators)]


def random_model(rng: Random) -> str:
    w = Writer(rng)
    sections = [*w.settings(), w.default(0), tag("asset", {}, tag("material", {"name": "paint", "rgba": "1 .5 0 1"}))]
    floor = tag("geom", {"name": w.name("geom"), "type": "plane", "size": "0 0 1"})
    sections.append(tag("worldbody", {}, *[w.framed(w.body(0)) for _ in w.times(1, 2)], floor))
    sections += [w.contacts(), *w.drives()]
    rng.shuffle(sections)
    return tag("mujoco", {}, *sections)
