"""Lays out an mjModel's fields as core/sim/mjcf's Model has them."""

from typing import Any

import mujoco
import numpy as np

Fields = dict[str, Any]

INTEGRATORS = ["Euler", "RK4", "implicit", "implicitfast"]
JOINTS = ["free", "ball", "slide", "hinge"]
SHAPES = ["plane", "hfield", "sphere", "capsule", "ellipsoid", "cylinder", "box", "mesh"]
SIZES = {"plane": 3, "sphere": 1, "capsule": 2, "ellipsoid": 3, "cylinder": 2, "box": 3}


def plain(value: Any) -> Any:
    """Returns what JSON can hold, with numbers of 11 digits."""
    if isinstance(value, np.ndarray | np.generic):
        return plain(value.tolist())
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, list):
        return [plain(item) for item in value]
    return float(f"{value:.11g}") if isinstance(value, float) else value


def enabled(m: Any, *flags: str) -> bool:
    return not any(m.opt.disableflags & int(getattr(mujoco.mjtDisableBit, f"mjDSBL_{flag}")) for flag in flags)


def option(m: Any) -> Fields:
    passive = enabled(m, "SPRING") or enabled(m, "DAMPER")
    return {
        "Timestep": m.opt.timestep,
        "Integrator": INTEGRATORS[m.opt.integrator],
        "Gravity": m.opt.gravity * enabled(m, "GRAVITY"),
        "Wind": m.opt.wind,
        "Density": m.opt.density * passive,
        "Viscosity": m.opt.viscosity * passive,
        "Impratio": m.opt.impratio,
        "EulerDamp": enabled(m, "EULERDAMP"),
        "RefSafe": enabled(m, "REFSAFE"),
    }


def body(m: Any, i: int) -> Fields:
    b = m.body(i)
    return {
        "Name": b.name,
        "Parent": b.parentid[0],
        "Pos": b.pos,
        "Quat": b.quat,
        "Ipos": b.ipos,
        "Iquat": b.iquat,
        "Mass": b.mass[0],
        "Inertia": b.inertia,
        "Joints": list(range(b.jntadr[0], b.jntadr[0] + b.jntnum[0])),
        "Invweight0": b.invweight0,
    }


def limit(m: Any, kind: str, i: int, suffix: str = "") -> Fields | None:
    if not (getattr(m, f"{kind}_limited")[i] and enabled(m, "CONSTRAINT", "LIMIT")):
        return None
    names = {"Range": "range", "Margin": "margin", "Solref": f"solref{suffix}", "Solimp": f"solimp{suffix}"}
    return {key: getattr(m, f"{kind}_{name}")[i] for key, name in names.items()}


def joint(m: Any, i: int) -> Fields:
    return {
        "Name": m.joint(i).name,
        "Type": JOINTS[m.jnt_type[i]],
        "Body": m.jnt_bodyid[i],
        "QposAdr": m.jnt_qposadr[i],
        "DofAdr": m.jnt_dofadr[i],
        "Pos": m.jnt_pos[i],
        "Axis": m.jnt_axis[i],
        "Stiffness": m.jnt_stiffness[i] * enabled(m, "SPRING"),
        "Limit": limit(m, "jnt", i),
        "ActuatorForce": m.jnt_actfrcrange[i] if m.jnt_actfrclimited[i] and enabled(m, "ACTUATION") else None,
    }


def dof(m: Any, i: int) -> Fields:
    return {
        "Body": m.dof_bodyid[i],
        "Joint": m.dof_jntid[i],
        "Parent": m.dof_parentid[i],
        "Armature": m.dof_armature[i],
        "Damping": m.dof_damping[i] * enabled(m, "DAMPER"),
        "FrictionLoss": m.dof_frictionloss[i] * enabled(m, "CONSTRAINT", "FRICTIONLOSS"),
        "Friction": {"Solref": m.dof_solref[i], "Solimp": m.dof_solimp[i]},
        "Invweight0": m.dof_invweight0[i],
    }


def geom(m: Any, i: int) -> Fields:
    g = m.geom(i)
    shape = SHAPES[g.type[0]]
    has_own_colour = g.matid[0] < 0 or list(g.rgba) != [0.5, 0.5, 0.5, 1]
    colour = g.rgba if has_own_colour else m.mat_rgba[g.matid[0]]
    fields = {
        "Name": g.name,
        "Shape": shape,
        "Body": g.bodyid[0],
        "Group": g.group[0],
        "RGBA": colour.astype(float).round(6),
    }
    if shape == "mesh":  # which MuJoCo has moved to its centre
        return fields
    return fields | {"Pos": g.pos, "Quat": g.quat, "Size": g.size * (np.arange(3) < SIZES[shape])}


def site(m: Any, i: int) -> Fields:
    return {"Name": m.site(i).name, "Body": m.site_bodyid[i], "Pos": m.site_pos[i], "Quat": m.site_quat[i]}


def terms(m: Any, tendon: int, gear: float = 1) -> list[Fields]:
    wraps = range(m.tendon_adr[tendon], m.tendon_adr[tendon] + m.tendon_num[tendon])
    return [{"Joint": m.wrap_objid[w], "Coef": m.wrap_prm[w] * gear} for w in wraps]


def tendon(m: Any, i: int) -> Fields:
    return {
        "Name": m.tendon(i).name,
        "Terms": terms(m, i),
        "Limit": limit(m, "tendon", i, "_lim"),
        "Invweight0": m.tendon_invweight0[i],
        "Stiffness": m.tendon_stiffness[i] * enabled(m, "SPRING"),
        "Damping": m.tendon_damping[i] * enabled(m, "DAMPER"),
        "SpringLength": m.tendon_lengthspring[i],
    }


def actuator(m: Any, i: int) -> Fields:
    target, gear = m.actuator_trnid[i, 0], m.actuator_gear[i, 0]
    on_tendon = m.actuator_trntype[i] == mujoco.mjtTrn.mjTRN_TENDON
    on = enabled(m, "ACTUATION") and not m.opt.disableactuator >> m.actuator_group[i] & 1
    return {
        "Name": m.actuator(i).name,
        "Transmission": terms(m, target, gear) if on_tendon else [{"Joint": target, "Coef": gear}],
        "Gain": m.actuator_gainprm[i, 0] * on,
        "Bias": m.actuator_biasprm[i, :3] * bool(on and m.actuator_biastype[i]),
        "CtrlRange": m.actuator_ctrlrange[i] if m.actuator_ctrllimited[i] else None,
        "ForceRange": m.actuator_forcerange[i] if m.actuator_forcelimited[i] and enabled(m, "ACTUATION") else None,
    }


def key(m: Any, i: int) -> Fields:
    return {"Name": m.key(i).name, "Qpos": m.key_qpos[i], "Qvel": m.key_qvel[i], "Ctrl": m.key_ctrl[i]}


def pairs(m: Any) -> list[Fields]:
    """Has MuJoCo find the pairs and mix their parameters, by widening every gap until all that can touch do."""
    shapes = m.geom_type.copy()
    m.geom_type[shapes > 0] = SHAPES.index("sphere")  # since distant boxes give no contact
    m.geom_gap += 50
    m.pair_gap += 100
    m.body_margin += 50
    m.opt.disableflags |= int(mujoco.mjtDisableBit.mjDSBL_MIDPHASE)
    data = mujoco.MjData(m)
    mujoco.mj_kinematics(m, data)
    mujoco.mj_collision(m, data)
    found = {}
    for contact in data.contact:
        first, second = m.body_weldid[m.geom_bodyid[contact.geom]]
        if first != second:
            found[tuple(sorted(contact.geom))] = {
                "Geoms": sorted(contact.geom, key=lambda g: shapes[g]),
                "Condim": contact.dim,
                "Friction": contact.friction,
                "Margin": contact.includemargin,
                "Solref": contact.solref,
                "Solimp": contact.solimp,
            }
    return [plain(found[geoms]) for geoms in sorted(found)]


def fields_of(m: Any) -> Any:
    lists = {
        "Bodies": (body, m.nbody),
        "Joints": (joint, m.njnt),
        "Dofs": (dof, m.nv),
        "Geoms": (geom, m.ngeom),
        "Sites": (site, m.nsite),
        "Tendons": (tendon, m.ntendon),
        "Actuators": (actuator, m.nu),
        "Keys": (key, sum(m.key(i).name != "" for i in range(m.nkey))),  # <size nkey> adds blank ones
    }
    fields: Fields = {name: [read(m, i) for i in range(count)] for name, (read, count) in lists.items()}
    fields |= {"Option": option(m), "Qpos0": m.qpos0, "QposSpring": m.qpos_spring}
    return plain(fields) | {"Pairs": pairs(m)}
