#pragma once

// Every tolerance of the library, with its reason. Unless it says otherwise, each is a share of the shapes' size.

namespace impinge::detail::tolerance {

/// A cut vertex is off by some tens of roundings of its coordinates, and the plane of a small triangle by more where
/// it is extended across the whole solid.
inline constexpr double cell_rounding_of_reach = 0x1p-46;
inline constexpr double cell_rounding_of_size = 1e-11;

/// Exporters round coordinates to about a micron, so flat faces arrive slightly bent. Faces within this share of the
/// solid's size, and at most this many metres, become one plane; what that really moves is added to the depth's bounds.
inline constexpr double cell_film_of_size = 1e-5;
inline constexpr double cell_film_limit = 5e-6;

/// An opening that is meant to be flush with its host misses by the rounding of two placements. A boolean leaves no
/// layer thinner than this many films, which anything passing through the opening would otherwise hit.
inline constexpr double boolean_films = 4;

/// The planes of two cells are one plane, or one wall, if the cosine of their normals is this close to 1 or -1.
inline constexpr double same_cell_plane = 1e-9;

/// A face can lie against another only if their normals are more opposed than this cosine, 8 degrees from opposite.
inline constexpr double facing_cosine = -0.99;

/// Two faces whose normals are more opposed than this cosine meet at under 3 degrees, and make a blade.
inline constexpr double blade_cosine = -0.9986;

/// Up to this cosine, 25 degrees, the edge of two faces that are a little off can stand far out of the mesh.
inline constexpr double sharp_edge_cosine = -0.9;

/// An edge that is sharper than this slope, a tenth of a degree, is real only if it ends at vertices of the mesh.
inline constexpr double knife_edge_slope = 0.002;

/// Faces that hold a move from both sides, and part by less than this slope, are parallel but for the rounding of their
/// coordinates: a micron over a centimetre.
inline constexpr double fit_slope = 1e-4;

/// Unit normals whose cross product is shorter than this differ only by rounding, so their planes meet nowhere.
inline constexpr double parallel_planes_sine = 1e-14;

/// A normal this close to a great circle is on it: the circle's pole is the cross product of two other normals.
inline constexpr double on_great_circle = 1e-12;

/// The depth search splits off no set of moves thinner than this share of the floor. Nearly parallel facets would each
/// give one, and those moves overlap by nearly the floor.
inline constexpr double sliver_of_floor = 1.0 / 64;

/// The distance to a hull is found to this share of the farthest point's, and is 0 below a tenth of it. It is only
/// compared with a clash's tolerance.
inline constexpr double hull_distance = 1e-7;

/// A face that reaches less than this share of a ball's room through a plane is hidden by it, so that the many parts of
/// one flat wall give one plane.
inline constexpr double hidden_face = 1e-4;

/// A point this close to a side of an outline, as a share of its size, is on that side but for rounding.
inline constexpr double on_outline = 1e-12;

/// A line that leaves a solid at a larger cosine than this crosses its material, and does not graze a curve or cut a
/// corner.
inline constexpr double square_on_cosine = 0.95;

/// A shell with more than this share of another's volume is that shell drawn from its other side, and no cavity.
inline constexpr double cavity_of_shell = 0.9999;

/// An open end counts as flat, and is always capped, if it strays from its plane by no more than this share of its
/// size.
inline constexpr double flat_rim_of_size = 1e-3;

/// Other holes are capped only while their area is under this share of the mesh's: a half pipe or a folded sheet needs
/// more than 0.6, and is a surface.
inline constexpr double bent_cap_of_area = 0.3;

/// A depth counts as measured when its bounds are this many metres apart: well under what any site can build to.
inline constexpr double proven_depth = 1e-4;

/// Edges that are closer to parallel than this sine span no facet that the faces beside them do not already give.
inline constexpr double parallel_edges_sine = 1e-9;

/// Below this share of their radius, the offset between two discs of cars is rounding and gives no direction.
inline constexpr double coincident_discs = 1e-8;

/// Parting two cars leaves an overlap the size of the rounding of their positions, which is worth no further pass.
inline constexpr double settled_discs = 1e-6;

/// Triangles closer than this share of their largest coordinate touch. It is a few roundings: the error of a computed
/// point on an edge, so that triangles which truly meet are never given a gap.
inline constexpr double triangle_rounding = 0x1p-49;

/// A depth carried along in local coordinates is zero below this share of them, so that rounding cannot end an exact
/// touch.
inline constexpr double carried_depth = 0x1p-48;

/// The squared length of a saved normal or quaternion may be this far from 1: far more than rounding leaves, and far
/// less than damage does.
inline constexpr double saved_unit_length = 1e-6;

/// No coordinate or size may exceed this many metres, so that a product of eight of them is still finite.
inline constexpr double largest_length = 1e30;

/// A vector or a quaternion whose squared length is between this and its reciprocal can be normalised to full
/// precision.
inline constexpr double least_squared_direction = 1e-200;

/// Normalising leaves a quaternion's squared length this close to 1, and doing so again would only change its bits.
inline constexpr double unit_quaternion = 0x1p-50;

/// A compound's child that is turned by no more than this many radians off the axes stands square to them: a quarter
/// turn that went through single precision is about this far off.
inline constexpr double square_child = 1e-6;

/// A hull no thicker than this share of its largest coordinate is flat: its thickness is the rounding of its points.
inline constexpr double flat_hull = 0x1p-50;

/// A hull's corners this close to a plane, as a share of its least width, are one face to rest on. Corners that went
/// through single precision are about this far off.
inline constexpr double hull_face = 1e-6;

/// A convex shape no thicker than this may be a flat one that went through single precision, and is not trusted to have
/// an inside.
inline constexpr double flat_shape = 1e-6;

/// A hull thinner than this is padded before it becomes a cell, as it may taper to an edge that is far thinner still.
inline constexpr double foil_hull = 1e-4;

/// The closed form for an ellipsoid squares its radii, and loses one that is a smaller share of its size than this.
inline constexpr double flat_ellipsoid = 1e-8;

/// The closed forms for rays raise the reciprocal of a radius to the fourth power, which overflows below this.
inline constexpr double least_ray_radius = 1e-60;

/// What rounding can do to a depth, as a share of the largest coordinate in the pair's frame: 32 units in the last
/// place cover two quaternions, their matrix and a dot product. An overlap or a gap below it is a touch.
inline constexpr double pair_rounding = 0x1p-47;

/// A length of this many such roundings gives a direction to a millionth, and of this many to the square root of a
/// double's precision, which changes no depth.
inline constexpr double rough_direction_roundings = 0x1p20;
inline constexpr double sharp_direction_roundings = 0x1p26;

/// A triangle is a sliver at a corner whose squared sine is below this: a plain cross product there loses a digit.
inline constexpr double sliver_sine_squared = 1e-2;

/// Edges of two boxes that are closer to parallel than this squared sine lose four digits in the place of their
/// crossing, and are clipped instead.
inline constexpr double crossing_sine_squared = 1e-4;

/// The search for the depth of curved shapes ends when its bounds are this close, as a share of the smaller shape.
inline constexpr double curved_depth = 1e-10;

/// The same for a curved shape in a non-convex one, where every step costs a whole search.
inline constexpr double curved_composite_depth = 1e-7;

/// Points of a manifold that are this close, as a share of the smaller shape, are one point.
inline constexpr double same_contact_point = 1e-9;

/// Unit normals whose dot product is within this of 1 belong to one patch: an angle of 0.0026 degrees.
inline constexpr double same_contact_normal = 1e-9;

/// A triangle that rises less steeply than this above a contact's plane lies in it. The normal of a curved shape is
/// only known to about the square root of `curved_depth`.
inline constexpr double level_triangle = 1e-4;

/// The error of a curved shape's normal moves a point by well under this share of the smaller shape.
inline constexpr double nearby_points = 1e-3;

/// Where an edge grazes a curved shape, that error moves their crossing some thirty times as far.
inline constexpr double grazing_points = 0.03;

/// A face that is turned further from a normal than this cosine is seen too nearly edge on to measure heights over it,
/// or to take a share of a push.
inline constexpr double edge_on_cosine = 0.1;

/// A triangle that faces a normal more squarely than this cosine, 8 degrees, lies on the same patch of a faceted curve.
inline constexpr double square_facing_cosine = 0.99;

/// Normals of two surfaces' triangles within this cosine, half a degree, are one: a solver gains nothing from both.
inline constexpr double same_surface_normal_cosine = 0.99996;

/// Round edges lie along each other while they stray sideways by less than this share of their radii. The normal there
/// is 6 degrees off.
inline constexpr double parallel_round_edges = 0.1;

/// A disc that is tilted by less than this sine is level: only rounding would choose its deepest point.
inline constexpr double level_disc_sine = 1e-12;

/// Triangles meet at a point if they come within this share of one's size. A T-junction that went through single
/// precision is about this far off.
inline constexpr double meeting_triangles = 1e-6;

/// A buried body is taken out by this share more than its depth, so that it is clear whatever the search's error.
inline constexpr double push_out_excess = 1e-6;

/// What is beside a point of a triangle is probed this share of the way to its middle, clear of the next triangle.
inline constexpr double probe_inset = 1e-4;

/// A ray's hit whose least barycentric weight is below this share of the greatest is too near an edge to tell the side.
inline constexpr double hit_near_edge = 1e-7;

/// A cast has arrived when the gap is below this share of the smaller shape.
inline constexpr double cast_gap = 1e-9;

/// A rotation stored in single precision departs from a true one by a few units in its last place.
inline constexpr double single_precision_rotation = 0x1p-22;

/// Two map scales this close differ by the rounding of their units: under a micrometre in 100 km.
inline constexpr double same_map_scale = 1e-12;

/// The share by which an approved overlap's volume may grow. Exporting a curved element again changes it this much.
inline constexpr double approved_volume = 0.01;

/// The same for its thickness, which is measured to within a tenth each time.
inline constexpr double approved_thickness = 0.25;

/// The metres by which an approved distance may worsen: the width of a proven depth's bounds.
inline constexpr double approved_length = 1e-4;

/// An approved overlap may reach out of its box by half of that box's side, but by these metres at least and at most.
inline constexpr double approved_shift_least = 0.05;
inline constexpr double approved_shift_most = 0.25;

/// A moving shape thinner than this share of its radius is swept as if it had no thickness, since watching its depth
/// would take too many looks.
inline constexpr double flat_mover = 1e-4;

}  // namespace impinge::detail::tolerance
