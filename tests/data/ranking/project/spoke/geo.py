import math

EARTH_RADIUS_METRES = 6_371_000


def haversine(a, b):
    """The great-circle distance between two coordinates."""
    lat, lon = math.radians(b.lat - a.lat), math.radians(b.lon - a.lon)
    scale = math.cos(math.radians(a.lat)) * math.cos(math.radians(b.lat))
    chord = math.sin(lat / 2) ** 2 + scale * math.sin(lon / 2) ** 2
    return 2 * EARTH_RADIUS_METRES * math.asin(math.sqrt(chord))


def bearing(a, b):
    return math.degrees(math.atan2(b.lon - a.lon, b.lat - a.lat)) % 360


def route_length(points):
    return sum(map(haversine, points, points[1:]))


def nearest_station(position, stations):
    return min(stations, key=lambda station: haversine(position, station.position))


def stations_within(position, stations, metres):
    return [each for each in stations if haversine(position, each.position) <= metres]


def polygon_contains(polygon, point):
    inside = False
    for a, b in zip(polygon, polygon[1:] + polygon[:1]):
        if (a.lat > point.lat) != (b.lat > point.lat):
            inside ^= point.lon < a.lon + (point.lat - a.lat) / (b.lat - a.lat) * (b.lon - a.lon)
    return inside


def bounding_box(points):
    lats, lons = zip(*points)
    return min(lats), min(lons), max(lats), max(lons)


def miles_to_kilometres(miles):
    return miles * 1.609344


def kilometres_to_miles(kilometres):
    return kilometres / 1.609344
