package workshop;

/** Keeps track of repairs. */
public class Workshop {
    public Ticket openTicket(Bike bike, String fault) {
        bike.setAvailable(false);
        return tickets.save(new Ticket(bike, fault));
    }

    public void closeTicket(Ticket ticket) {
        ticket.getBike().setAvailable(true);
        tickets.remove(ticket);
    }

    public void assignMechanic(Ticket ticket) {
        ticket.setMechanic(Collections.min(mechanics, comparing(Mechanic::workload)));
    }

    public boolean isDueForService(Bike bike) {
        return bike.kilometresSinceService() > 800;
    }

    public void orderSpareParts(Part part, int count) {
        if (!supplier.hasStock(part)) {
            throw new IllegalStateException("supplier cannot deliver this part");
        }
        supplier.order(part, count);
    }

    public List<Ticket> oldestTickets(int count) {
        return tickets.stream().sorted(comparing(Ticket::openedAt)).limit(count).toList();
    }
}

enum Fault { FLAT_TYRE, WORN_BRAKES, BROKEN_CHAIN, DEAD_LIGHT }
