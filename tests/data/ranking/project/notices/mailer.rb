class Mailer
  def send_receipt(rider, invoice)
    deliver(rider.email, "Your receipt", invoice.to_pdf)
  end

  def send_password_reset(rider, link)
    deliver(rider.email, "Choose a new password", link)
  end

  def send_overdue_reminder(rider)
    sms.text(rider.phone, "Please bring your bicycle back")
  end

  def unsubscribe(rider)
    rider.update(newsletter: false)
  end

  def quiet_hours?(time)
    time.hour >= 22 || time.hour < 7
  end

  def deliver(address, subject, body)
    Net::SMTP.start(host) { |smtp| smtp.send_message(compose(subject, body), sender, address) }
  end
end
